// A node:test reporter that records each result, and then that the run reached its end.
// It is also preloaded, so that it sees a script of plain assertions, which registers no test.

import { appendFileSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { format } from "node:util";

const root = `${process.cwd()}/`;
const file = process.env.REVIEW_FILE;
let reporting = false;
let checked = false;
const recorded = new Set();

function record(event) {
  appendFileSync(`${root}.review/report.jsonl`, `${JSON.stringify(event)}\n`);
}

function sourceLine(at, line) {
  try {
    const text = readFileSync(root + at, "utf8").split("\n")[line - 1];
    return text.replace(/reviewCheck\$\(([^()]*)\)(, )?/g, "$1").trim();
  } catch {
    return "";
  }
}

function failure(test, error) {
  if (error instanceof Error && recorded.has(error)) return;
  recorded.add(error);
  const text = String(error?.stack ?? error).replaceAll(`file://${root}`, root);
  const isFrame = (line) => /^\s+at /.test(line);
  // `assert.ok` quotes the line that called it, which for a script is the watcher's.
  const isOwn = (line) =>
    isFrame(line) ? line.includes(root) && !line.includes(".review/") : !line.includes("(...values)");
  const lines = text.split("\n").filter(isOwn);
  const [, at, line] = /(.*):(\d+):\d+/.exec(lines.find(isFrame)?.split(root)[1] ?? "") ?? [];
  const message = [at && sourceLine(at, line), ...lines].filter(Boolean).join("\n").replaceAll(root, "");
  record({ file, test, outcome: "failed", message, ...(at && { at, line: Number(line) }) });
}

// Node's own only prints, and so lets a failing test pass.
console.assert = (holds, ...message) => {
  if (!holds) throw new Error(`console.assert failed ${format(...message)}`);
};

// A script's checks call this. A failed assertion counts even where the script catches its error.
globalThis.reviewCheck$ = (assertion) => {
  checked = true;
  return (...values) => {
    try {
      return assertion(...values);
    } catch (error) {
      failure("An assertion", error);
      throw error;
    }
  };
};

// Stands in for a `process.exit` that is a script's last statement.
globalThis.reviewEnd$ = () => (code) => {
  process.exitCode = code ?? process.exitCode;
};

// Tests in Mocha's manner take these as globals.
for (const name of ["describe", "it", "test", "before", "after", "beforeEach", "afterEach"]) {
  const register = createRequire(import.meta.url)("node:test")[name];
  const withDone = (given) => (typeof given === "function" && given.length === 1 ? (_, done) => given(done) : given);
  globalThis[name] = Object.assign((...given) => register(...given.map(withDone)), register);
}
globalThis.expect = () => {
  throw new Error("Jest's expect is not available. Use node:assert.");
};

process.on("uncaughtExceptionMonitor", (error) => reporting || failure("The script", error));
process.once("beforeExit", () => {
  if (reporting) return;
  if (checked && recorded.size === 0) record({ file, test: file, outcome: "passed" });
  record({ end: true });
});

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
