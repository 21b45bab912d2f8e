/** What attachments cost in memory. Each figure is the peak of a process that has done only that since it started. */

import { randomBytes, randomUUID } from "node:crypto";
import { interleaved, ratio } from "./figures.ts";
import { ours, type Subject, scratchDir } from "./subjects.ts";

const TURNS = 12;

async function call({ port }: Subject, method: string, params: object): Promise<void> {
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
  const response = await fetch(`http://127.0.0.1:${port}/`, {
    method: "POST",
    headers: { "a2a-version": "1.0" },
    body,
  });
  const answer = (await response.json()) as { result?: object };
  if (!answer.result) throw new Error(JSON.stringify(answer));
}

function send(subject: Subject, megabytes = 0): Promise<void> {
  const file = { raw: randomBytes(megabytes * 1e6).toString("base64"), filename: "attachment.bin" };
  const parts = [{ text: "hi" }, ...(megabytes > 0 ? [file] : [])];
  return call(subject, "SendMessage", {
    message: { messageId: randomUUID(), contextId: "c", role: "ROLE_USER", parts },
  });
}

async function peakOf(dir: string, work: (subject: Subject) => Promise<void>): Promise<number> {
  const subject = await ours(dir);
  await work(subject);
  const peak = subject.peakMb();
  await subject.stop();
  return peak;
}

async function conversation(megabytes: number): Promise<string> {
  const dir = scratchDir();
  await peakOf(dir, async (subject) => {
    for (let turn = 0; turn < TURNS; turn += 1) await send(subject, megabytes);
  });
  return dir;
}

export async function files(): Promise<void> {
  const [heavy, light] = [await conversation(10), await conversation(0)];
  const list = (subject: Subject): Promise<void> => call(subject, "ListTasks", { historyLength: 0 });
  const peak = await interleaved(3, "MB", {
    "hi, after 12 turns with no files": () => peakOf(light, send),
    "hi, after 12 turns of 10 MB": () => peakOf(heavy, send),
    "ListTasks, with no files": () => peakOf(light, list),
    "ListTasks, with them": () => peakOf(heavy, list),
    "ListTasks, with their 120 MB of history": () => peakOf(heavy, (subject) => call(subject, "ListTasks", {})),
    "one 40 MB file, and its history": () => peakOf(scratchDir(), (subject) => send(subject, 40)),
  });
  ratio("MB more for hi", peak["hi, after 12 turns of 10 MB"] - peak["hi, after 12 turns with no files"], "under 20");
  ratio("MB more for ListTasks", peak["ListTasks, with them"] - peak["ListTasks, with no files"], "under 20");
  ratio("MB for one 40 MB file", peak["one 40 MB file, and its history"], "under 250");
}
