// One hop of a run: a step, a call to the next agent if there is one, and another step.
// Each execution of a step leaves a line in a file that no crash of the team can undo.

import { randomUUID } from "node:crypto";
import { appendFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const LEDGER = new URL("./executions.jsonl", import.meta.url);

export default async function hop(task) {
  const step = async (name) => {
    const nonce = await task.step(name, async () => {
      const execution = { task: task.id, step: name, at: Date.now(), nonce: randomUUID().slice(0, 8) };
      appendFileSync(LEDGER, `${JSON.stringify(execution)}\n`);
      await sleep(40);
      return execution.nonce;
    });
    task.progress(name);
    task.write(`${name}:${task.input.text}:${nonce} `);
  };
  await step("in");
  const [next] = task.peers;
  if (next) task.write((await task.call(next.name, task.input.text)).text);
  await step("out");
}
