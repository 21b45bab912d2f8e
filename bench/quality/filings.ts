/** FinanceBench as one folder: whether the right file, and a page with the evidence, reach a model's first prompt. */

import { copyFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type DocsTeam, onlooker, withDocsTeam } from "./docs-team.ts";

interface Question {
  question: string;
  company: string;
  doc_name: string;
  evidence: { evidence_page_num: number }[];
}

const PARTS = { "A to C, tuned on": /^[A-C]/i, "the rest": /^[^A-C]/i, all: /./ };

async function measure({ start }: DocsTeam, questions: Question[], embeddings: string | undefined): Promise<void> {
  const model = onlooker();
  const team = await start(model, { embeddings });
  const outcomes = [];
  for (const { question, company, doc_name, evidence } of questions) {
    const { error, warnings } = await team.ask(question);
    if (error || warnings.length > 0) throw new Error(error?.message ?? warnings[0]);
    const places = model.shown.map(({ from }) => from);
    outcomes.push({
      company,
      file: Number(places.some((place) => place.startsWith(`${doc_name}.pdf`))),
      page: Number(evidence.some((one) => places.includes(`${doc_name}.pdf, p. ${one.evidence_page_num + 1}`))),
      chars: model.shown.reduce((sum, { text }) => sum + text.length, 0),
    });
  }
  console.log(`  embeddings: ${embeddings ?? "none"}   [reach: 0.85, 0.50]`);
  for (const [name, companies] of Object.entries(PARTS)) {
    const part = outcomes.filter(({ company }) => companies.test(company));
    const mean = (key: "file" | "page" | "chars"): number => part.reduce((sum, one) => sum + one[key], 0) / part.length;
    console.log(
      `  ${name.padEnd(18)}${part.length} questions  right file ${mean("file").toFixed(2)}  an evidence page ${mean("page").toFixed(2)}  ${mean("chars").toFixed(0)} characters`,
    );
  }
}

/** `clone` is a checkout of patronus-ai/financebench. A question whose filing it lacks is left out. */
export async function filings(clone: string | undefined, embeddings: string | undefined): Promise<void> {
  if (!clone) return console.log("  skipped: give a checkout of FinanceBench as --filings DIR");
  const pdfOf = ({ doc_name }: Question): string => join(clone, "pdfs", `${doc_name}.pdf`);
  const lines = readFileSync(join(clone, "data/financebench_open_source.jsonl"), "utf8").trim().split("\n");
  const questions = lines.map((line): Question => JSON.parse(line)).filter((question) => existsSync(pdfOf(question)));
  await withDocsTeam({}, async (team) => {
    for (const [name, path] of new Map(questions.map((question) => [question.doc_name, pdfOf(question)])))
      copyFileSync(path, join(team.dir, "docs", `${name}.pdf`));
    await measure(team, questions, undefined);
    if (embeddings) await measure(team, questions, embeddings);
  });
}
