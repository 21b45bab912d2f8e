/** Indexes the even-numbered articles of each set in SQuAD's format, a file each, and asks the questions of all. */

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { withDocsTeam } from "./docs-team.ts";

interface Question {
  id: string;
  question: string;
  answers: { text: string }[];
}

interface Article {
  paragraphs: { context: string; qas: Question[] }[];
}

interface Outcome {
  answerable: boolean;
  tuning: boolean;
  rightFile: boolean;
  holdsAnswer: boolean;
  declined: boolean;
}

interface Options {
  embeddings: string | undefined;
  /** A translation of the set, whose questions are asked in place of its own. */
  questions: string | undefined;
  /** At most this many questions of each set, evenly spaced. */
  sample: number;
}

const AT_ONCE = 8;

const articlesOf = (path: string): Article[] => JSON.parse(readFileSync(path, "utf8")).data;
const questionsOf = (article: Article): Question[] => article.paragraphs.flatMap(({ qas }) => qas);

/** The ranking's constants were chosen on the questions of every third pair of articles. */
const isTuning = (article: number): boolean => Math.floor(article / 2) % 3 === 0;

function figures(outcomes: Outcome[]): string {
  const share = (answerable: boolean, key: keyof Outcome): string => {
    const among = outcomes.filter((outcome) => outcome.answerable === answerable);
    return (among.filter((outcome) => outcome[key]).length / among.length).toFixed(3);
  };
  const counted = `${outcomes.length} questions`.padStart(15);
  return `${counted}  right file ${share(true, "rightFile")}  holds the answer ${share(true, "holdsAnswer")}  declined ${share(false, "declined")}`;
}

async function measure(path: string, { embeddings, questions, sample }: Options): Promise<Outcome[]> {
  const articles = articlesOf(path);
  const translated = new Map(
    questions
      ? articlesOf(questions)
          .flatMap(questionsOf)
          .map((qa) => [qa.id, qa.question])
      : [],
  );
  const all = articles.flatMap((article, number) => questionsOf(article).map((qa) => ({ ...qa, number })));
  const queue = all.filter((_, at) => (at * Math.min(sample, all.length)) % all.length < sample).values();
  const outcomes: Outcome[] = [];
  await withDocsTeam({ embeddings }, async ({ dir, start }) => {
    // Files are named by number and have no title, so that only their text can find them.
    for (const [number, { paragraphs }] of articles.entries())
      if (number % 2 === 0)
        writeFileSync(join(dir, "docs", `a${number}.txt`), paragraphs.map(({ context }) => context).join("\n\n"));
    const team = await start();
    const lane = async (): Promise<void> => {
      for (const { id, question, answers, number } of queue) {
        const { text, basis, sources, error, warnings } = await team.ask(translated.get(id) ?? question);
        if (error || warnings.length > 0) throw new Error(error?.message ?? warnings[0]);
        const rightFile = sources[0]?.file === `a${number}.txt`;
        const holdsAnswer = rightFile && answers.some((answer) => text.includes(answer.text));
        outcomes.push({
          answerable: number % 2 === 0,
          tuning: isTuning(number),
          rightFile,
          holdsAnswer,
          declined: basis === "none",
        });
      }
    };
    await Promise.all(Array.from({ length: AT_ONCE }, lane));
  });
  return outcomes;
}

export async function answers(data: string, options: Options): Promise<void> {
  console.log(`  embeddings: ${options.embeddings ?? "none"}   [reach: 0.92, 0.80, 0.88]`);
  for (const name of readdirSync(join(data, "qa")).filter((file) => file.endsWith(".json"))) {
    const outcomes = await measure(join(data, "qa", name), options);
    console.log(`  ${name.padEnd(24)}held out${figures(outcomes.filter(({ tuning }) => !tuning))}`);
    console.log(`  ${"".padEnd(24)}all     ${figures(outcomes)}`);
  }
}
