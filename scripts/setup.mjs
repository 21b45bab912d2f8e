// Installs and builds whatever is missing or stale, so that `npm start` and `npm test` work on a fresh clone.
// npm runs this twice in an install from a git address, with --installed.

import { execSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const filesIn = (dir) => (changedAt(dir) ? readdirSync(dir, { recursive: true }).map((path) => join(dir, path)) : []);
const run = (command) => execSync(command, { stdio: ["ignore", process.stderr, process.stderr] });

if (
  !process.argv.includes("--installed") &&
  changedAt("node_modules/.package-lock.json") < changedAt("package-lock.json")
) {
  run("npm ci --include=dev --ignore-scripts --no-audit --no-fund");
}
const sources = [
  "package.json",
  "node_modules/.package-lock.json",
  ...["src", "console", "scripts"].flatMap((dir) => [dir, ...filesIn(dir)]),
];
// The declarations are built last, so a build that failed or left them out does not count.
if (sources.some((path) => changedAt(path) > changedAt("dist/types/index.d.ts"))) run("node scripts/build.mjs");
