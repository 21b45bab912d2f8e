import { appendFileSync, existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

console.log("A module may print.");

/** A request's first word says what to do. Any other request is for the handbook. */
export default async function desk(task) {
  const { text, files = [], data } = task.input;
  const [verb, what] = text.split(" ");
  const { LEDGER } = task.env;
  const pay = () => task.step("pay", async () => appendFileSync(LEDGER, `${what}\n`));
  if (task.skill) return { data: { total: data.prices.reduce((sum, price) => sum + price, 0) } };
  switch (verb) {
    case "refund":
      if (!(await task.approve("refund", { order: what }))) return "Not refunded.";
      await pay();
      return `Refunded ${what}.`;
    case "twice":
      return `${await task.approve("first")} ${await task.approve("second")}`;
    case "weather":
      return `Sunny in ${(await task.ask("Which city?")).text}.`;
    case "pay":
      await pay();
      task.write("Paid. ");
      task.progress("Waiting for the bank");
      await task.step("wait", async ({ signal }) => {
        while (!existsSync(`${LEDGER}.${what}`)) await sleep(20, undefined, { signal });
      });
      return task.write("Confirmed.");
    case "draft":
      task.write("A first try.");
      await task.step("think", () => sleep(20));
      return "The final answer.";
    case "spend":
      for (let call = 0; call < Number(what); call += 1) await task.generate({ text: `call ${call}` });
      return "Spent.";
    case "later":
      return `Shipped ${(await task.waitFor("shipped")).box}.`;
    case "copy":
      return { text: `Copied ${files.map(({ name }) => name).join(", ")}.`, files };
    case "recall": {
      const turns = task.history.map(({ input, reply }) => [input.text, reply?.text, reply?.sources?.[0]?.file]);
      return [...turns.map((turn) => turn.filter(Boolean).join(" > ")), task.attached.system ?? "."].join(" | ");
    }
    case "check":
      await task.call("handbook", "How long is annual leave?");
      return task.step("word", () => "Checked.");
    case "read":
      return task.call("files", text);
    case "context":
      return task.conversation;
    case "fail":
      return task.reject("The desk is closed.");
    default:
      return task.call("handbook", task.input, { stream: true });
  }
}
