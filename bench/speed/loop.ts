/** What a step of the tool loop costs: one model call, and one tool call with a result of 2 kB. */

import { join, resolve } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { median, ratio, report } from "./figures.ts";
import { ours, scratchDir, send } from "./subjects.ts";

const WARM_UP = 10;
const RUNS = 10;

export async function loop(): Promise<void> {
  const dir = scratchDir();
  const servers = resolve("bench/speed/servers");
  const agent = { run: join(servers, "looping.mjs"), model: join(servers, "looping-model.mjs") };
  const subject = await ours(dir, agent, { limits: { model_calls: 0, tokens: 0 } });
  // The answer is the CPU time at each of 200 model calls. The model is a module, so no request is serialised.
  const runs: number[][] = [];
  for (let index = 0; index < WARM_UP + RUNS; index += 1) runs.push(JSON.parse(await send(subject, "Read the book")));
  await subject.stop();
  const around = (step: number): number[] =>
    runs.slice(WARM_UP).map((cpuMs) => ((cpuMs[step + 4] ?? 0) - (cpuMs[step - 6] ?? 0)) / 10);
  report("CPU of a step, at steps 5 to 14", around(10), "ms");
  report("CPU of a step, at steps 190 to 199", around(195), "ms");
  ratio("ms for the 200th step", median(around(195)), "under 1");

  const db = new DatabaseSync(join(dir, ".a2a-team/agents/echo/tasks.db"));
  const sizes = db.prepare("SELECT length(events) AS size FROM commits WHERE place >> 32 = 1 ORDER BY place").all();
  const half = sizes.length >> 1;
  const perStep = (rows: typeof sizes): number[] => [rows.reduce((sum, { size }) => sum + Number(size), 0) / 100];
  report("stored for a step, in the first hundred", perStep(sizes.slice(0, half)), "bytes");
  report("stored for a step, in the second", perStep(sizes.slice(half)), "bytes");
}
