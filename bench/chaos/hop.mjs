// One hop of a run: a step, a call to the next agent or else the waits and a tool loop, and another step. A trigger's run is one step.
// Each execution of a step leaves a line in a file that no crash of the team can undo.

import { createHash, randomUUID } from "node:crypto";
import { appendFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const LEDGER = new URL("./executions.jsonl", import.meta.url);
/** Long enough for the task and its callers to leave memory. */
const SLEEP_MS = 2600;
const TIMEOUT_MS = 300;

/** A step that follows a timer notes the timer's `deadline`. */
async function execute(task, step, deadline) {
  const execution = { task, step, at: Date.now(), deadline, nonce: randomUUID().slice(0, 8) };
  appendFileSync(LEDGER, `${JSON.stringify(execution)}\n`);
  await sleep(40);
  return execution.nonce;
}

async function step(task, name, deadline) {
  const nonce = await task.step(name, () => execute(task.id, name, deadline));
  task.progress(name);
  task.write(`${name}:${task.input.text}:${nonce} `);
}

async function waits(task) {
  const n = task.input.text;
  const wakeAt = await task.step("plan the sleep", () => Date.now() + SLEEP_MS);
  await task.sleep(new Date(wakeAt));
  await step(task, "woke", wakeAt);
  const event = await task.waitFor(`paid/${n}`);
  const approved = await task.approve(`refund ${n}`, null, { by: "staff" });
  // The approvers answer after both copies of the event are in, so a copy that counted would be here by now.
  const giveUpAt = await task.step("plan the timeout", () => Date.now() + TIMEOUT_MS);
  const again = await task.waitFor(`paid/${n}`, { key: "again", timeout: `${TIMEOUT_MS}ms` });
  await step(task, "gave-up", giveUpAt);
  task.write(`event:${event.n} approved:${approved} again:${JSON.stringify(again)} `);
}

/** The model calls the tool, and answers with its result. */
async function toolLoop(task) {
  const stamp = {
    name: "stamp",
    description: "Stamps",
    input: { type: "object" },
    run: () => execute(task.id, "stamp"),
  };
  const { text } = await task.generate({ text: task.id, tools: [stamp] });
  const [file] = task.input.files;
  task.write(`stamp:${task.input.text}:${text} file:${createHash("sha256").update(file.bytes).digest("hex")} `);
}

export default async function hop(task) {
  await step(task, "in");
  if (task.trigger) return;
  const [next] = task.peers;
  if (next) task.write((await task.call(next.name, task.input)).text);
  else await waits(task).then(() => toolLoop(task));
  await step(task, "out");
}
