// Installs and builds whatever is missing or stale, so that `npm start` and `npm test` work on a fresh clone.

import { execSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const filesIn = (dir) => (changedAt(dir) ? readdirSync(dir, { recursive: true }).map((path) => join(dir, path)) : []);
const run = (command) => execSync(command, { stdio: ["ignore", process.stderr, process.stderr] });

if (changedAt("node_modules/.package-lock.json") < changedAt("package-lock.json")) {
  run("npm ci --include=dev --ignore-scripts --no-audit --no-fund");
}
const sources = ["package.json", ...["src", "console", "scripts"].flatMap(filesIn)];
if (sources.some((path) => changedAt(path) > changedAt("dist/cli.js"))) run("node scripts/build.mjs");
