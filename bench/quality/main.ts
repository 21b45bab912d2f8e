/** `npm run bench:quality [-- PART... OPTION...]`. docs/documents.md gives the data's layout and the options. */

import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { answers } from "./answers.ts";
import { criticalPath } from "./critical-path.ts";
import { documents } from "./documents.ts";
import { filings } from "./filings.ts";
import { offices } from "./offices.ts";
import { pages } from "./pages.ts";
import { requests } from "./requests.ts";
import { routing } from "./routing.ts";
import { sheets } from "./sheets.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    data: { type: "string", default: process.env.BENCH_DATA ?? "../shared/data" },
    embeddings: { type: "string" },
    questions: { type: "string" },
    sample: { type: "string", default: "Infinity" },
    filings: { type: "string" },
    offices: { type: "string", default: "first,second,third" },
    halves: { type: "string", default: "1,2" },
    pages: { type: "string", default: "10000,100000" },
  },
});
const { data, embeddings, questions } = values;

const PARTS: Record<string, () => Promise<void>> = {
  answers: () => answers(data, { embeddings, questions, sample: Number(values.sample) }),
  documents: () => documents(data),
  filings: () => filings(values.filings, embeddings),
  offices: () => offices(values.offices.split(","), embeddings),
  pages: () => pages(values.pages.split(",").map(Number)),
  requests: () => requests(values.halves.split(",").map(Number)),
  routing: () => routing(data),
  sheets,
  "critical-path": criticalPath,
};

console.log(`${cpus().length} x ${cpus()[0]?.model}, Node ${process.version}`);
for (const name of positionals.length > 0 ? positionals : Object.keys(PARTS)) {
  const part = PARTS[name];
  if (!part) throw new Error(`There is no part "${name}". There are: ${Object.keys(PARTS).join(", ")}.`);
  console.log(`\n${name}`);
  await part();
}
