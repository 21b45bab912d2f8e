import { existsSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Agent } from "../../../src/index.ts";

/** The first word of a request chooses what it does. Any other request is echoed. */
const worker: Agent = async (task) => {
  const [, verb, rest = ""] = /^(\S*)\s*(.*)$/s.exec(task.input.text) ?? [];
  switch (verb) {
    case "refund":
      return (await task.approve("Refund order 1042", { amount: 59 })) ? "Refunded." : "Not refunded.";
    case "book":
      return `Booked ${(await task.ask("Which city?")).text}.`;
    case "wait":
      task.progress("Started");
      task.write("First half. ");
      while (!existsSync(rest)) await sleep(50, undefined, { signal: task.signal });
      task.progress("Finished");
      task.write("Second half.");
      return;
    case "reply": {
      const { files = [], ...reply } = JSON.parse(readFileSync(rest, "utf8"));
      const asFile = ({ name, text }: any) => ({ name, mediaType: "text/plain", bytes: Buffer.from(text) });
      task.progress(reply.text);
      for (const [kind, data] of reply.notes ?? []) task.note(kind, data);
      return { ...reply, files: files.map(asFile) };
    }
    case "flood":
      for (let line = 1; line <= Number(rest); line += 1) task.progress(`Line ${line}`);
      return "Flooded.";
    case "fail":
      throw new Error("A bug.");
    default: {
      const files = task.input.files?.map((file) => ` ${file.name}=${Buffer.from(file.bytes ?? [])}`) ?? [];
      return `Turn ${task.history.length + 1}: ${task.input.text}${files.join("")}`;
    }
  }
};

export default worker;
