/** Invented office folders with model-labelled questions: how often no model is wrong, and what a model is shown. */

import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { TestTeam } from "../../src/testing.ts";
import { onlooker, withDocsTeam } from "./docs-team.ts";
import { makeOffice } from "./offices/make.ts";

interface Question {
  text: string;
  kind: string;
  file: string | string[] | null;
  /** A text that has one of these holds the answer. */
  answer: string[];
  before?: string;
}

const packed = (text: string): string =>
  text.normalize("NFKC").toLowerCase().replace(/[\s,]/g, "").replaceAll("’", "'");
const filesOf = ({ file }: Question): string[] => [file ?? []].flat();
const holds = ({ answer }: Question, text: string): boolean => answer.some((one) => packed(text).includes(packed(one)));

async function ask(team: TestTeam, { text, before }: Question): ReturnType<TestTeam["ask"]> {
  const result = await team.ask(text, before ? { continue: (await team.ask(before)).run } : {});
  if (result.error) throw new Error(`${text}: ${result.error.message}`);
  return result;
}

/** With EXPLAIN set, it prints each miss. */
export async function offices(names: string[], embeddings: string | undefined): Promise<void> {
  console.log(`  embeddings: ${embeddings ?? "none"}   [reach: at most 0.1 of the answers wrong; 0.8 in the prompt]`);
  const explain = process.env.EXPLAIN ? console.log : () => {};
  for (const name of names) {
    const lines = readFileSync(`bench/quality/offices/${name}/questions.jsonl`, "utf8").trim().split("\n");
    const questions = lines.map((line): Question => JSON.parse(line));
    await withDocsTeam({ embeddings }, async ({ dir, start }) => {
      const made = join(process.env.OFFICES ?? dir, name);
      if (existsSync(made)) cpSync(made, join(dir, "docs"), { recursive: true });
      else await makeOffice(name, join(dir, "docs"));

      const count = { right: 0, wrong: 0, declined: 0, shown: 0 };
      const plain = await start();
      for (const question of questions) {
        const { text, basis, sources } = await ask(plain, question);
        const isRight = filesOf(question).includes(sources[0]?.file ?? "") && holds(question, text);
        const outcome = basis === "none" ? "declined" : isRight ? "right" : "wrong";
        count[outcome] += 1;
        if (outcome === "wrong" || (outcome === "declined" && question.file))
          explain(
            `    ${outcome} (${question.kind}) ${question.text} → ${sources[0]?.file ?? ""} ${JSON.stringify(text)}`,
          );
      }

      const model = onlooker();
      const modelled = await start(model);
      const stated = questions.filter(({ kind, file }) => file && kind !== "arithmetic");
      for (const question of stated) {
        await ask(modelled, question);
        const own = model.shown.filter(({ from }) => filesOf(question).some((file) => from.startsWith(file)));
        if (own.some(({ text }) => holds(question, text))) count.shown += 1;
        else explain(`    not shown (${question.kind}) ${question.text}`);
      }
      const { right, wrong, declined, shown } = count;
      console.log(
        `  ${name.padEnd(8)}no model: ${right} right, ${wrong} wrong (${(wrong / (right + wrong)).toFixed(2)}), ${declined} declined` +
          `   in the first prompt: ${shown} of ${stated.length} (${(shown / stated.length).toFixed(2)})`,
      );
    });
  }
}
