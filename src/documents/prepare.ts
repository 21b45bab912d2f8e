/** Makes a document into what the index stores. It runs in the reader's process, and gives its result in small pieces. */

import { sha256 } from "../core/ids.ts";
import { effectiveDate } from "./dates.ts";
import { type Document, unreadable } from "./document.ts";
import { type NewPassage, type Profile, type Scope, scoped } from "./index/entry.ts";
import { PASSAGES_OF_A_SECTION, SECTIONS_OF_A_DOCUMENT } from "./index/ids.ts";
import { type Passage, sectionsOf } from "./passages.ts";
import { indexTerms } from "./terms.ts";

export type Prepared = { passages: NewPassage[] } | { profile: Profile; omitted: string | undefined };

const KEY_CHARS = 24;
const PIECE_CHARS = 100_000;
const OPENING_CHARS = 600;
/** A table's rows repeat the names of its columns, so a small file can make a great deal of text. */
const MAX_INDEXED_CHARS = 300_000_000;

/** Capitals inside a sentence, and the names of Korean companies. */
const NAMES =
  /(?<=[\p{Ll},:] )\p{Lu}[\p{L}&]+(?: \p{Lu}[\p{L}&]+)*|(?<=주식회사 ?|㈜ ?|\(주\) ?)[가-힣]{2,}|[가-힣]{2,}(?= ?주식회사|㈜|\(주\)|\(이하)/gu;

export function* prepare(
  scope: Scope,
  passages: Iterable<Passage>,
  about: Omit<Document, "blocks">,
): Iterable<Prepared> {
  let piece: NewPassage[] = [];
  let [sections, chars, sent, opening] = [0, 0, 0, ""];
  let under = { text: "", changes: 0 };
  for (const section of sectionsOf(passages)) {
    for (const [at, passage] of section.entries()) {
      const { headings, text } = passage;
      const key = sha256(`${scope}\0${headings}\0${text}`).slice(0, KEY_CHARS);
      const terms = indexTerms(`${headings}\n${text}`).map((term) => scoped(scope, term));
      piece.push({ ...passage, position: sections * PASSAGES_OF_A_SECTION + at, key, terms: terms.join(" ") });
      if (chars < OPENING_CHARS && passage.place.row === undefined) opening += `${text}\n`;
      if (headings !== under.text) under = { text: headings, changes: under.changes + 1 };
      chars += text.length;
    }
    sections += 1;
    if (sections === SECTIONS_OF_A_DOCUMENT || chars > MAX_INDEXED_CHARS)
      throw unreadable("it holds too many rows or sections", "Split it into smaller files.");
    if (chars - sent < PIECE_CHARS) continue;
    yield { passages: piece };
    [piece, sent] = [[], chars];
  }
  if (piece.length > 0) yield { passages: piece };
  opening = opening.slice(0, OPENING_CHARS);
  const title = about.title?.replace(/\p{Cc}/gu, " ");
  const date = about.date ?? effectiveDate(opening);
  yield {
    profile: {
      title,
      date,
      opening: indexTerms(opening).join(" "),
      about: (opening.match(NAMES) ?? []).join(" "),
      sections,
      headings: under.changes,
      chars,
    },
    omitted: about.omitted,
  };
}
