/** "What changed?" with no model: the sentences that only one of two versions has. */

import type { Reply, Source } from "../../../core/agent/content.ts";
import { weightIn } from "../../../documents/search/question.ts";
import type { Ranking } from "../../../documents/search/search.ts";
import type { Held } from "../../../documents/search/shelf.ts";
import { byCurrency } from "../../../documents/search/versions.ts";
import { sentencesOf } from "../../../documents/sentences.ts";
import { statementsOf } from "../../../documents/table-text.ts";
import { termsOf } from "../../../documents/terms.ts";
import { type Desk, sourceOf } from "../desk.ts";
import { numbersFrom, sectionsIn } from "../meant.ts";

const MAX_SECTIONS = 300;
const MAX_QUOTES = 8;
const MAX_QUOTE_CHARS = 400;

async function sentencesIn(desk: Desk, { shelf }: Ranking, file: Held): Promise<Map<string, Source>> {
  const sentences = new Map<string, Source>();
  for (const section of await sectionsIn(desk, shelf, file, numbersFrom(1, MAX_SECTIONS))) {
    for (const { text } of statementsOf(section.text)) {
      for (const { start, end } of sentencesOf(text, MAX_QUOTE_CHARS)) {
        const quote = text.slice(start, end).trim();
        sentences.set(quote.replace(/\s/g, ""), { ...sourceOf(section), quote });
      }
    }
  }
  return sentences;
}

/** Undefined unless the question fits a file that has versions. */
export async function changesOf(desk: Desk, ranking: Ranking): Promise<Reply | undefined> {
  const { shelf, hits, fits, weights, spelling } = ranking;
  const [newer, older] = hits[0] ? shelf.versionsOf(hits[0].file).toSorted(byCurrency) : [];
  if (!newer || !older) return undefined;
  const [now, before] = [await sentencesIn(desk, ranking, newer), await sentencesIn(desk, ranking, older)];
  const naming = new Set([newer, older].flatMap((file) => [...(fits.get(file)?.terms ?? [])]));
  const weightOf = ({ quote = "" }: Source): number =>
    weightIn(
      weights,
      termsOf(quote, spelling).filter((term) => !naming.has(term)),
    );
  const sources: Source[] = [];
  const listing = (file: Held, own: typeof now, other: typeof now): string => {
    const differing = [...own].filter(([key]) => !other.has(key)).map(([, source]) => source);
    const shown = differing.sort((a, b) => weightOf(b) - weightOf(a)).slice(0, MAX_QUOTES);
    const lines = shown.map((source) => `- ${source.quote} [${sources.push(source)}]`);
    const isPartial = differing.length > shown.length || (file.profile.sections ?? 0) > MAX_SECTIONS;
    return [desk.words.onlyIn(file.name, isPartial), ...(lines.length > 0 ? lines : ["-"])].join("\n");
  };
  const text = `${listing(newer, now, before)}\n\n${listing(older, before, now)}`;
  return sources.length > 0 ? { text, basis: "documents", sources } : undefined;
}
