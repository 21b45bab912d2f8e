// A node:test reporter that records each result, and then that the run reached its end.
// It is also preloaded, so that it sees a file which registers no test.

import { appendFileSync } from "node:fs";
import { format } from "node:util";

const root = `${process.cwd()}/`;
const file = process.env.REVIEW_FILE;
let reporting = false;

function record(event) {
  appendFileSync(`${root}.review/report.jsonl`, `${JSON.stringify(event)}\n`);
}

function failure(test, error) {
  const text = String(error?.stack ?? error).replaceAll(`file://${root}`, root);
  const isFrame = (line) => /^\s+at /.test(line);
  const lines = text
    .split("\n")
    .filter((line) => !isFrame(line) || (line.includes(root) && !line.includes(".review/")));
  const [, at, line] = /(.*):(\d+):\d+/.exec(lines.find(isFrame)?.split(root)[1] ?? "") ?? [];
  const place = at && { at, line: Number(line) };
  record({ file, test, outcome: "failed", message: lines.join("\n").replaceAll(root, ""), ...place });
}

// Node's own only prints, and so lets a failing test pass.
console.assert = (holds, ...message) => {
  if (!holds) throw new Error(`console.assert failed ${format(...message)}`);
};

process.on("uncaughtExceptionMonitor", (error) => reporting || failure("import", error));
process.once("beforeExit", () => reporting || record({ end: true }));

export default async function* report(events) {
  reporting = true;
  for await (const { type, data } of events) {
    if (type !== "test:pass" && type !== "test:fail") continue;
    const { name: test, skip, todo, details } = data;
    if (skip !== undefined || todo !== undefined) record({ file, test, outcome: "skipped" });
    else if (type === "test:fail" && details.error?.failureType !== "subtestsFailed") {
      failure(test, details.error?.cause ?? details.error);
    } else if (type === "test:pass" && details.type !== "suite") record({ file, test, outcome: "passed" });
  }
  record({ end: true });
  yield "";
}
