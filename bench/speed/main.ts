/** `npm run bench [-- MEASURE... --chart]`. Linux only, since it reads CPU time and memory from /proc. */

import { rmSync } from "node:fs";
import { cpus } from "node:os";
import { MEASURES } from "./measures.ts";
import { SCRATCH } from "./subjects.ts";

const named = process.argv.slice(2).filter((word) => !word.startsWith("--"));
process.setMaxListeners(0);
// Node reads these certificates at every start, which would add the same delay to every subject.
delete process.env.NODE_EXTRA_CA_CERTS;
console.log(`${cpus().length} x ${cpus()[0]?.model}, Node ${process.version}`);
try {
  for (const name of named.length > 0 ? named : Object.keys(MEASURES)) {
    const measure = MEASURES[name];
    if (!measure) throw new Error(`There is no measure "${name}". There are: ${Object.keys(MEASURES).join(", ")}.`);
    console.log(`\n${name}`);
    await measure();
  }
} finally {
  rmSync(SCRATCH, { recursive: true, force: true, maxRetries: 5 });
}
