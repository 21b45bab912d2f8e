/** Fills a prompt with sections, in a form that a step can record. */

import type { Source } from "../../../core/agent/content.ts";
import { startOf } from "../../../core/text/excerpt.ts";
import { languageOf } from "../../../core/text/language.ts";
import type { Ranking } from "../../../documents/search/search.ts";
import { rankSections, type Section } from "../../../documents/search/sections.ts";
import type { Held, Shelf } from "../../../documents/search/shelf.ts";
import { type Desk, sourceOf } from "../desk.ts";
import { numbersFrom, sectionsIn } from "../meant.ts";

export type Excerpt = {
  /** The same for the same text of the same file. */
  id: number;
  source: Source;
  text: string;
  /** The headings above it that its text does not repeat. */
  under: string;
  /** How many of its file's passages it holds, and how many the file has. */
  passages: [number, number];
  /** The version in force, if that is another file. */
  replacedBy?: string | undefined;
  /** The file's other versions. */
  versions: string[];
};

/** Its number and its label. */
const OVERHEAD_CHARS = 80;
/** Rows are for looking one up. Anything over many of them takes `query`. */
const ROWS_SHARE = 0.2;
const MAX_FILES_READ_WHOLE = 20;
const SECTIONS_READ_AT_ONCE = 60;

/** Sections in the order in which they are offered, as far as they fit. */
export class Excerpts {
  readonly taken = new Map<number, Excerpt>();
  #room: number;
  #roomForRows: number;
  readonly #shelf: Shelf;

  constructor(shelf: Shelf, chars: number, rowsShare: number = ROWS_SHARE) {
    this.#shelf = shelf;
    this.#room = chars;
    this.#roomForRows = chars * rowsShare;
  }

  get room(): number {
    return this.#room;
  }

  /** Tells whether it was taken. The first is cut to fit, so that even the smallest window gets something. */
  offer(section: Section): boolean {
    const { id, file, place, headings, passages } = section;
    if (this.taken.has(id)) return true;
    const text = this.taken.size === 0 ? startOf(section.text, this.#room - OVERHEAD_CHARS) : section.text;
    const chars = text.length + OVERHEAD_CHARS;
    if (chars > this.#room || (place.row !== undefined && this.taken.size > 0 && chars > this.#roomForRows))
      return false;
    this.#room -= chars;
    if (place.row !== undefined) this.#roomForRows -= chars;
    const unsaid = headings.split("\n").filter((heading) => heading !== place.sheet && !text.includes(heading));
    this.taken.set(id, {
      id,
      source: sourceOf(section),
      text,
      passages: [passages.length, file.passages],
      under: unsaid.join(" > "),
      ...this.#shelf.otherVersionsOf(file),
    });
    return true;
  }
}

/** Whole files in order, thinned evenly where they are more than fits. */
export async function offerWhole(desk: Desk, shelf: Shelf, files: readonly Held[], excerpts: Excerpts): Promise<void> {
  const shown = files
    .slice(0, MAX_FILES_READ_WHOLE)
    .toSorted((a, b) => (a.profile.chars ?? 0) - (b.profile.chars ?? 0));
  for (const [at, file] of shown.entries()) {
    const { sections = 0, chars = 0, isSheet } = file.profile;
    const size = chars + OVERHEAD_CHARS * (isSheet ? file.passages : sections);
    const count = Math.min(sections, Math.ceil((sections * excerpts.room) / (shown.length - at) / size));
    const numbers = numbersFrom(0, count).map((step) => 1 + (isSheet ? step : Math.floor((step * sections) / count)));
    for (const section of await sectionsIn(desk, shelf, file, numbers)) excerpts.offer(section);
  }
}

/** The best sections, and then, since a question may share no word with its answer, what else there is room for. */
export async function offerBest(
  desk: Desk,
  ranking: Ranking,
  meant: readonly Held[],
  excerpts: Excerpts,
): Promise<void> {
  const { shelf, question } = ranking;
  const ranked = await rankSections(desk.library.index, ranking, meant);
  for (const section of ranked) if (meant.includes(section.file)) excerpts.offer(section);
  await offerWhole(desk, shelf, meant, excerpts);
  for (const section of ranked) excerpts.offer(section);

  const language = languageOf(question.text);
  const inLanguage = shelf.files.filter(({ profile }) => languageOf(profile.opening ?? "") === language);
  const rest = new Set([...ranked.map(({ file }) => file), ...inLanguage, ...shelf.files]);
  for (const file of [...rest].slice(0, MAX_FILES_READ_WHOLE)) {
    const { chars = 0, isSheet } = file.profile;
    if (isSheet || chars > 2 * excerpts.room || !shelf.isMeantVersion(file, question.text)) continue;
    for (const section of await sectionsIn(desk, shelf, file, numbersFrom(1, SECTIONS_READ_AT_ONCE)))
      excerpts.offer(section);
  }
}
