import { startOf } from "../core/text/excerpt.ts";
import type { Block, Place } from "./document.ts";
import { PASSAGES_OF_A_SECTION } from "./index/ids.ts";
import { sentencesOf } from "./sentences.ts";
import { labeller } from "./table-text.ts";

/** What is indexed, ranked and quoted. It never crosses a page, a slide, a sheet's row or a heading. */
export interface Passage {
  text: string;
  /** The headings above it, which say what its own words may leave out. */
  headings: string;
  place: Place;
  /** How many characters at its start repeat the passage before: a sentence, or a table's header. */
  repeated: number;
}

const MAX_PASSAGE_CHARS = 1200;
/** A shorter paragraph is too little to be found by, and takes the next one in. */
const MIN_PASSAGE_CHARS = 200;
const MAX_SENTENCE_CHARS = 400;
const MAX_HEADING_CHARS = 200;
/** A longer header would outweigh the rows under it in each passage, so its rows are labelled one by one. */
const MAX_HEADER_CHARS = 600;
/** A heading starts a section once the last has `min`. A page is cut only where it has `max`. */
const SECTION_CHARS = { min: 800, max: 7000 };

/** Pieces of about equal length, each beginning with the sentence that ended the one before. */
function* piecesOf(passage: Passage): Iterable<Passage> {
  const { text } = passage;
  if (text.length <= MAX_PASSAGE_CHARS || text.endsWith(" |")) return yield passage;
  const length = text.length / Math.ceil(text.length / MAX_PASSAGE_CHARS);
  let [from, covered] = [0, 0];
  for (const { start, end } of sentencesOf(text, MAX_SENTENCE_CHARS)) {
    if (end - covered < length && end < text.length) continue;
    const repeated = covered === 0 ? passage.repeated : text.slice(from, covered).trimEnd().length;
    yield { ...passage, text: text.slice(from, end).trimEnd(), repeated };
    [from, covered] = [start, end];
  }
}

function isSamePlace(a: Place, b: Place): boolean {
  return a.page === b.page && a.slide === b.slide && a.sheet === b.sheet && a.attachment === b.attachment;
}

/** Blocks as they are gathered into one passage. */
interface Gathering extends Passage {
  /** How much of it is not headings. */
  bodyChars: number;
  /** That of the table in which it ends. */
  header: string | undefined;
}

function takesIn(open: Gathering, { text, level, header }: Block, place: Place): boolean {
  if (open.text.length + (header === undefined ? 0 : text.length) > MAX_PASSAGE_CHARS) return false;
  // A heading at the foot of a page goes with the text on the next.
  if (open.bodyChars === 0 && isSamePlace({ ...open.place, page: place.page }, place)) return place.row === undefined;
  if (!isSamePlace(open.place, place) || place.row !== undefined || level) return false;
  return open.header === undefined ? open.bodyChars < MIN_PASSAGE_CHARS : header === open.header;
}

export function* passagesOf(blocks: Iterable<Block>): Iterable<Passage> {
  const label = labeller();
  let trail: { text: string; level: number }[] = [];
  let open: Gathering | undefined;
  for (const given of blocks) {
    const isWide =
      (given.header?.length ?? 0) > MAX_HEADER_CHARS || (given.header && given.text.length > MAX_PASSAGE_CHARS);
    const block = isWide ? { ...given, text: label(given), header: undefined } : given;
    const { text, level, header, ...place } = block;
    if (open && !isSamePlace({ ...open.place, page: place.page }, place)) trail = [];
    if (level) trail = trail.filter((heading) => heading.level < level);
    const goesOn = header !== undefined && header === open?.header && isSamePlace(open.place, place);
    const lines = header === undefined ? text : `${header}\n${text}`;
    if (open && takesIn(open, block, place)) open.text += `\n${goesOn ? text : lines}`;
    else {
      if (open) yield* piecesOf(passageOf(open));
      open = { text: lines, headings: "", place, repeated: goesOn ? header.length : 0, bodyChars: 0, header };
    }
    if (level) trail.push({ text: startOf(text, MAX_HEADING_CHARS), level });
    else open.bodyChars += text.length;
    const headings = [place.attachment, place.sheet, ...trail.map((heading) => heading.text)];
    Object.assign(open, { place, header, headings: headings.filter(Boolean).join("\n") });
  }
  if (open) yield* piecesOf(passageOf(open));
}

function passageOf({ text, headings, place, repeated }: Passage): Passage {
  return { text, headings, place, repeated };
}

/** Groups passages into what a model reads whole: a page, a slide, or the text under a heading. */
export function* sectionsOf(passages: Iterable<Passage>): Iterable<Passage[]> {
  let section: Passage[] = [];
  let chars = 0;
  for (const passage of passages) {
    const last = section.at(-1);
    const isPaged = passage.place.page !== undefined || passage.place.slide !== undefined;
    const isFull = section.length === PASSAGES_OF_A_SECTION || chars >= SECTION_CHARS.max / (isPaged ? 1 : 2);
    const isHeaded = !isPaged && last?.headings !== passage.headings && chars >= SECTION_CHARS.min;
    if (last && (isFull || isHeaded || !isSamePlace(last.place, passage.place))) {
      yield section;
      [section, chars] = [[], 0];
    }
    section.push(passage);
    chars += passage.text.length;
  }
  if (section.length > 0) yield section;
}

/** Passages that follow each other, as one text. */
export function joined(passages: readonly Passage[]): string {
  return passages
    .map(({ text, repeated }, at) => (at === 0 ? text : repeated ? text.slice(repeated) : `\n${text}`))
    .join("");
}
