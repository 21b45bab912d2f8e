/** How much longer than its critical path a plan with uneven branches takes, as the person who asks sees it. */

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { Agent } from "../../src/index.ts";

const RUNS = 5;
const TARGET = 1.1;

/** Run a level at a time, these would take 3,200 ms. */
const STEPS = [
  { id: "a1", waitMs: 400, needs: [] },
  { id: "a2", waitMs: 1200, needs: ["a1"] },
  { id: "b1", waitMs: 1400, needs: [] },
  { id: "b2", waitMs: 200, needs: ["b1"] },
  { id: "c1", waitMs: 300, needs: [] },
  { id: "c2", waitMs: 300, needs: ["c1"] },
  { id: "c3", waitMs: 200, needs: ["c2"] },
  { id: "end", waitMs: 400, needs: ["a2", "b2", "c3"] },
];

function finishMs(id: string): number {
  const { waitMs = 0, needs = [] } = STEPS.find((step) => step.id === id) ?? {};
  return waitMs + Math.max(0, ...needs.map(finishMs));
}

const worker: Agent = (task) => setTimeout(Number.parseInt(task.input.text, 10), "done");

export async function criticalPath(): Promise<void> {
  const bundle = new URL("../../dist/testing.js", import.meta.url);
  const { testTeam }: typeof import("../../src/testing.ts") = await import(bundle.href);
  const dir = mkdtempSync(join(tmpdir(), "a2a-bench-"));
  const steps = STEPS.map(({ id, waitMs, needs }) => ({ id, agent: "worker", instruction: `${waitMs} ms`, needs }));
  const agents = { lead: { role: "orchestrator", calls: ["worker"], steps }, worker: { run: "./worker.js" } };
  writeFileSync(join(dir, "team.yaml"), JSON.stringify({ version: 1, name: "bench", agents }));
  const team = await testTeam(join(dir, "team.yaml"), { worker });
  try {
    const ratios: number[] = [];
    for (let run = 0; run < RUNS; run += 1) {
      const start = performance.now();
      const { error } = await team.ask("Go");
      if (error) throw new Error(error.message);
      ratios.push((performance.now() - start) / finishMs("end"));
    }
    const median = ratios.sort((a, b) => a - b)[Math.floor(RUNS / 2)] ?? Infinity;
    console.log(
      `A plan takes ${median.toFixed(3)} times its critical path, the median of ${RUNS} runs (target ${TARGET})`,
    );
  } finally {
    await team.stop();
    rmSync(dir, { recursive: true, force: true });
  }
}
