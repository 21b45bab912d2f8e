import { setTimeout as sleep } from "node:timers/promises";

function patchOf(count) {
  const line = (_, at) =>
    `${at % 2 ? "+" : "-"}  const total${at} = prices.reduce((sum, price) => sum + price * ${at}, 0);`;
  const head = ["diff --git a/prices.js b/prices.js", `@@ -1,${count / 2} +1,${count / 2} @@`];
  const bytes = Buffer.from([...head, ...Array.from({ length: count }, line), ""].join("\n"));
  return { text: "Changed.", files: [{ name: "change.patch", mediaType: "text/x-diff", bytes }] };
}

/** `events N` reports N lines of progress, 500 a second, and `diff N` returns a patch. Anything else is echoed. */
export default async function busy(task) {
  if (task.input.text.startsWith("diff ")) return patchOf(Number(task.input.text.slice(5)));
  const count = Number(/^events (\d+)$/.exec(task.input.text)?.[1] ?? 0);
  for (let line = 1; line <= count; line += 1) {
    task.progress(`Line ${line}`);
    if (line % 10 === 0) await sleep(20);
  }
  return task.input.text;
}
