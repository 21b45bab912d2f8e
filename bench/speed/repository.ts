/** What a developer's tools add to a run in a repository of 10,000 files, and what a second run saves. */

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { median, ratio, report } from "./figures.ts";
import { ours, scratchDir, send } from "./subjects.ts";

const FILES = 10_000;

function makeRepository(repo: string): void {
  for (let index = 0; index < FILES; index += 1) {
    const folder = join(repo, "src", `part-${index % 500}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `file-${index}.js`), `export const value = ${index};\n`.repeat(80));
  }
  const git = (...args: string[]) =>
    execFileSync("git", ["-c", "user.name=b", "-c", "user.email=b@b", ...args], { cwd: repo });
  for (const command of ["init -q", "add .", "-c gc.auto=0 commit -qm Begin", "gc -q"]) git(...command.split(" "));
}

export async function repository(): Promise<void> {
  const [dir, repo] = [scratchDir(), scratchDir()];
  makeRepository(repo);
  const log = join(dir, "setups");
  const setup = `echo >> ${log}; mkdir deps; cd deps; seq ${FILES} | xargs touch`;
  const agent = {
    run: undefined,
    role: "developer",
    repo,
    setup,
    model: resolve("bench/speed/servers/developing-model.mjs"),
  };
  const subject = await ours(dir, agent, { limits: { model_calls: 0, tokens: 0 } });
  // The model answers with the time from each of its calls to the next, which is all that a tool call adds.
  const runs: { firstCallMs: number; waitsMs: Record<string, number[]>; cpuMs: Record<string, number> }[] = [];
  for (let run = 0; run < 2; run += 1)
    runs.push(JSON.parse((await send(subject, String(Date.now()))).split("\n")[0] ?? ""));
  await subject.stop();
  const medians = Object.keys(runs[0]?.waitsMs ?? {}).map((call) => {
    const waits = runs.flatMap(({ waitsMs }) => waitsMs[call] ?? []);
    report(call, waits, "ms");
    report("  its mean CPU time", [runs.reduce((sum, { cpuMs }) => sum + (cpuMs[call] ?? 0), 0) / runs.length], "ms");
    return median(waits);
  });
  ratio("ms for the slowest kind of call", Math.max(...medians), "under 100");
  for (const [index, { firstCallMs }] of runs.entries())
    report(`run ${index + 1}, to its first model call`, [firstCallMs], "ms");
  ratio("times that setup ran, in two runs", readFileSync(log).length, "1");
}
