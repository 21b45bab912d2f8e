/** Finds a text however a program has escaped it. Each library escapes its own choice of characters. */

import { literal } from "../text/patterns.ts";

export type Span = [start: number, end: number];

const CONTROL_LETTERS: Record<string, string> = { "\b": "b", "\t": "t", "\n": "n", "\v": "v", "\f": "f", "\r": "r" };

/** A run of letters and digits, which no program escapes, or of one other character, which is escaped alike throughout. */
const PIECE = /[A-Za-z\d]{1,32}|(.)\1{0,31}/gsu;

/** A regular expression finds where these first pieces stand. One for all of them could backtrack without bound. */
const LEADING_PIECES = 4;

/** In both cases of the digits. */
function inHex(prefix: string, units: readonly number[], width: number): string[] {
  const digits = units.map((unit) => unit.toString(16).padStart(width, "0"));
  return [digits, digits.map((one) => one.toUpperCase())].map((all) => prefix + all.join(prefix));
}

/** A piece as itself, percent-encoded or backslash-escaped. */
function spellingsOf(piece: string): string[] {
  if (/^[A-Za-z\d]/.test(piece)) return [piece];
  const [character = "", ...repeats] = piece;
  const bytes = [...Buffer.from(character)];
  const units = character.split("").map((unit) => unit.charCodeAt(0));
  const escapes = [
    `\\${CONTROL_LETTERS[character] ?? character}`,
    ...inHex("\\x", bytes, 2),
    ...inHex("\\u", units, 4),
  ];
  const percent = [...inHex("%", bytes, 2), ...(character === " " ? ["+"] : [])];
  // What is escaped is often escaped again, as an inspected value in a line of JSON, or an address in a query.
  const twice = [...escapes.map((one) => JSON.stringify(one).slice(1, -1)), ...percent.map(encodeURIComponent)];
  return [...new Set([character, ...escapes, ...percent, ...twice])].map((form) => form.repeat(repeats.length + 1));
}

/** Every way to write one text. A search takes time in proportion to the length of what is searched. */
export class Spellings {
  /** The length of the longest. */
  readonly maxLength: number;
  readonly #minLength: number;
  /** The characters that one of them can start with. */
  readonly #initials: string;
  readonly #pieces: string[][];
  readonly #leading: RegExp;

  constructor(text: string) {
    this.#pieces = (text.match(PIECE) ?? []).map(spellingsOf);
    this.maxLength = this.#pieces.reduce((sum, forms) => sum + Math.max(...forms.map(({ length }) => length)), 0);
    this.#minLength = text.length;
    this.#initials = `${text.charAt(0)}\\%+`;
    const groups = this.#pieces.slice(0, LEADING_PIECES).map((forms) => `(?:${forms.map(literal).join("|")})`);
    this.#leading = new RegExp(groups.join(""), "g");
  }

  spansIn(text: string): Span[] {
    const spans: Span[] = [];
    if (text.length < this.#minLength) return spans;
    for (let found = this.#leading.exec(text); found; found = this.#leading.exec(text)) {
      const { end } = this.#follow(text, found.index);
      if (end !== undefined) spans.push([found.index, end]);
      this.#leading.lastIndex = end ?? found.index + 1;
    }
    return spans;
  }

  /** Whether the rest of `text` is one of them, or the start of one. */
  beginsWith(text: string, start: number): boolean {
    if (!this.#initials.includes(text.charAt(start))) return false;
    const { end, isCutOff } = this.#follow(text, start);
    return isCutOff || end === text.length;
  }

  /** Follows every reading at once, since `%` and `\` may be the text's own or may start an escape. */
  #follow(text: string, start: number): { end?: number; isCutOff: boolean } {
    let places = [start];
    let isCutOff = false;
    for (const forms of this.#pieces) {
      const next: number[] = [];
      for (const at of places) {
        for (const form of forms) {
          const end = at + form.length;
          if (end > text.length) isCutOff ||= form.startsWith(text.slice(at));
          else if (text.startsWith(form, at) && !next.includes(end)) next.push(end);
        }
      }
      if (next.length === 0) return { isCutOff };
      places = next;
    }
    return { end: Math.max(...places), isCutOff };
  }
}
