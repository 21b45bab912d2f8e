/** Start-up and idle memory of the `office` template. `BASELINE` names another build's cli.js, to run beside this one. */

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { childrenOf } from "../scale/processes.ts";
import { report } from "./figures.ts";
import { CLI, scratchDir } from "./subjects.ts";

/** Long enough for V8 to give back what the start took. */
const IDLE_MS = 30_000;

function residentMb(pid: number): number {
  const own = Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;
  return childrenOf(pid).reduce((sum, child) => sum + residentMb(child), own);
}

async function up(cli: string, cwd: string, idleMs: number): Promise<{ startMs: number; mb: number }> {
  const began = performance.now();
  const team = spawn(process.execPath, [cli, "up"], { cwd, stdio: ["ignore", "ignore", "pipe"] });
  for await (const said of team.stderr.iterator({ destroyOnReturn: false })) if (said.includes("is up")) break;
  const startMs = performance.now() - began;
  await sleep(idleMs);
  const mb = residentMb(team.pid ?? 0);
  team.kill();
  await once(team, "exit");
  return { startMs, mb };
}

export async function office(): Promise<void> {
  const named = Object.entries({ "this build": CLI, baseline: process.env.BASELINE });
  const builds = named.flatMap(([name, cli]) => (cli ? { name, cli, dir: scratchDir(), starts: [] as number[] } : []));
  for (const { name, cli, dir } of builds) {
    execFileSync(process.execPath, [cli, "init", "office"], { cwd: dir, stdio: "ignore" });
    // The first start makes the keys and the index.
    await up(cli, dir, 2000);
    report(`${name}: all processes, idle`, [(await up(cli, dir, IDLE_MS)).mb], "MB");
  }
  for (let round = 0; round < 7; round += 1) {
    for (const { cli, dir, starts } of builds) starts.push((await up(cli, dir, 0)).startMs);
  }
  for (const { name, starts } of builds) report(`${name}: start`, starts, "ms");
}
