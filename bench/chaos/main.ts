/** npm run chaos -- [--backend all|redis|postgres|sqlite] [--seed 1] [--runs 1000] [--faults 24] */

import { parseArgs } from "node:util";
import * as z from "zod";
import { positiveCount } from "../../src/core/schema/values.ts";
import { backendsNamed } from "../scale/processes.ts";
import { chaos } from "./chaos.ts";

const text = (value: string) => ({ type: "string", default: value }) as const;
const { values } = parseArgs({
  options: { backend: text("all"), seed: text("1"), runs: text("1000"), faults: text("24") },
});
const plan = z.object({ seed: positiveCount, runs: positiveCount, faults: positiveCount }).parse(values);

for (const backend of backendsNamed(values.backend)) {
  const begun = Date.now();
  const { violations, resumed, cutOff, dir } = await chaos({ backend, ...plan });
  const seconds = Math.round((Date.now() - begun) / 1000);
  console.log(
    `${backend}: ${plan.runs} runs, ${plan.faults} faults, seed ${plan.seed}, ${seconds} s. ` +
      `${resumed} tasks resumed, ${cutOff} cut-off steps repeated, ${violations.length} violations.`,
  );
  if (violations.length === 0) continue;
  console.log(`${violations.slice(0, 20).join("\n")}\nThe agents' logs are in ${dir}.`);
  process.exitCode = 1;
}
