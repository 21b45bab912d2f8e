/** npm run bench:backup -- [MB ...]: the peak memory and the time of `backup` and `restore`, by the store's size. */

import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Database } from "../../src/store/sqlite/database.ts";
import { MIGRATIONS } from "../../src/store/sqlite/migrations.ts";
import { report } from "../speed/figures.ts";

const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));
const TELL_USAGE = `data:text/javascript,process.on("exit", () => console.log(JSON.stringify(process.resourceUsage())))`;
const STORE = ".a2a-team/agents/helper/tasks.db";

function teamIn(dir: string): string {
  mkdirSync(dir);
  writeFileSync(join(dir, "team.yaml"), "version: 1\nname: bench\nagents:\n  helper: { role: assistant }\n");
  return dir;
}

/** Pieces of files, of 1 MB each. One in twenty is random, and so cannot be compressed. */
function fill(path: string, megabytes: number): void {
  const db = new Database(path, MIGRATIONS);
  db.exec("PRAGMA synchronous = OFF");
  for (let place = 0; place < megabytes; place += 1) {
    const bytes = place % 20 === 0 ? "randomblob(1000000)" : "zeroblob(1000000)";
    db.run(`INSERT INTO file_pieces (digest, place, bytes) VALUES ('bench', ?, ${bytes})`, place);
  }
  db.exec("PRAGMA wal_checkpoint(TRUNCATE)");
  db.close();
}

function measure(dir: string, command: string, archive: string): void {
  const began = performance.now();
  const args = ["--import", TELL_USAGE, CLI, command, archive];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: dir, encoding: "utf8" });
  if (status !== 0) throw new Error(stderr);
  const usage: NodeJS.ResourceUsage = JSON.parse(stdout.trim().split("\n").at(-1) ?? "");
  report(`${command}: peak memory`, [(usage.maxRSS * 1024) / 1e6], "MB");
  report(`${command}: time`, [(performance.now() - began) / 1000], "s");
  report(`${command}: CPU`, [(usage.userCPUTime + usage.systemCPUTime) / 1e6], "s");
}

for (const megabytes of process.argv.length > 2 ? process.argv.slice(2).map(Number) : [50, 500, 4400]) {
  const root = mkdtempSync(join(tmpdir(), "a2a-bench-"));
  try {
    const [original, copy, archive] = [teamIn(join(root, "a")), teamIn(join(root, "b")), join(root, "team.tar.gz")];
    fill(join(original, STORE), megabytes);
    const { size } = statSync(join(original, STORE));
    console.log(`a store of ${Math.round(size / 1e6)} MB`);
    measure(original, "backup", archive);
    rmSync(original, { recursive: true });
    measure(copy, "restore", archive);
    if (statSync(join(copy, STORE)).size !== size) throw new Error("The restored store has another size.");
  } finally {
    rmSync(root, { recursive: true });
  }
}
