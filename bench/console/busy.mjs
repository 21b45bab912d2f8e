import { setTimeout as sleep } from "node:timers/promises";

/** `events N` reports N lines of progress, 500 a second. Anything else is echoed. */
export default async function busy(task) {
  const count = Number(/^events (\d+)$/.exec(task.input.text)?.[1] ?? 0);
  for (let line = 1; line <= count; line += 1) {
    task.progress(`Line ${line}`);
    if (line % 10 === 0) await sleep(20);
  }
  return task.input.text;
}
