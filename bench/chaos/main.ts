/** npm run chaos -- [--backend all|redis|postgres|sqlite] [--seed 1] [--runs 300] [--faults 24] */

import { parseArgs } from "node:util";
import * as z from "zod";
import { positiveCount } from "../../src/core/schema/values.ts";
import { backendsNamed } from "../scale/processes.ts";
import { chaos } from "./chaos.ts";

const text = (value: string) => ({ type: "string", default: value }) as const;
const { values } = parseArgs({
  options: { backend: text("all"), seed: text("1"), runs: text("300"), faults: text("24") },
});
const plan = z.object({ seed: positiveCount, runs: positiveCount, faults: positiveCount }).parse(values);

for (const backend of backendsNamed(values.backend)) {
  const begun = Date.now();
  const { violations, resumed, cutOff, parked, resent, ticks, lateMs, dir } = await chaos({ backend, ...plan });
  const seconds = Math.round((Date.now() - begun) / 1000);
  console.log(
    `${backend}: ${plan.runs} runs, ${plan.faults} faults, seed ${plan.seed}, ${seconds} s. ` +
      `${parked} runs parked at every hop, ${resumed} tasks resumed, ${cutOff} cut-off steps repeated, ` +
      `${resent} posts sent again, ${ticks.fired} ticks (${ticks.owed} owed). Sleeps ended ${lateMs[0]} to ` +
      `${lateMs.at(-1)} ms late, median ${lateMs[lateMs.length >> 1]}. ${violations.length} violations.`,
  );
  if (violations.length === 0) continue;
  console.log(`${violations.slice(0, 20).join("\n")}\nThe agents' logs, and witnesses.json, are in ${dir}.`);
  process.exitCode = 1;
}
