/** Text as search terms, with no knowledge of its language: each word is treated as its script suggests. */

import { stemmer as arabic } from "@orama/stemmers/arabic";
import { stemmer as english } from "@orama/stemmers/english";
import { stemmer as russian } from "@orama/stemmers/russian";

/** The stems of English are known, and are kept whole. Any other is cut. */
export type Spelling = "english" | "any";

/** Cutting a stem here joins the inflections of languages that have no stemmer of their own. */
const STEM_LETTERS = 6;
const MAX_WORD_CHARS = 64;
const MAX_REMEMBERED_STEMS = 100_000;

const PAIRED = String.raw`\p{sc=Hangul}\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー`;
const UNSPACED = String.raw`\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const RUNS = new RegExp(
  String.raw`([${PAIRED}]+)|([${UNSPACED}]{1,500})|\d+(?:[.,]\d+)*|[[\p{L}\p{M}\p{N}]--[${PAIRED}${UNSPACED}\d]]+`,
  "gv",
);
/** Vietnamese puts spaces between the syllables of a word, so its neighbouring syllables are terms too. */
const VIETNAMESE = /[ơưạ-ỹ]/;
const SYLLABLES = /(?<!\p{L})(\p{sc=Latin}{1,7}) (?=(\p{sc=Latin}{1,7})(?!\p{L}))/gu;

/** Made on first use, since every agent loads this file and few need its dictionaries. */
let words: Intl.Segmenter | undefined;
const stems = new Map<string, string>();

/** Porter's stemmer takes these for a word with an ending, and so joins "internal" with "international". */
const FALSE_STEM = /^(?:arsen|commun|emerg|gener|inter|later|organ|past|univers)/;
/** A code that is written in parts, such as INV-2024-0173 or AB12. */
const CODE = /(?<![\p{L}\d])(?=[a-z\d_/-]{0,40}\d)[a-z\d]{1,20}(?:[-_/][a-z\d]{1,20}){0,5}(?![a-z\d])/giu;

function englishStem(word: string): string {
  const [start] = FALSE_STEM.exec(word) ?? [];
  return start ? start + english(`bar${word.slice(start.length)}`).slice(3) : english(word);
}

function stemOf(word: string): string {
  if (/^\d/.test(word)) return word.replace(/,(?=\d{3}(\D|$))/g, "").slice(0, MAX_WORD_CHARS);
  const cut = (stem: string): string => [...stem].slice(0, STEM_LETTERS).join("");
  if (/^\p{sc=Arabic}/u.test(word)) return cut(arabic(word.replace(/\p{M}/gu, "").slice(0, MAX_WORD_CHARS)));
  if (/^\p{sc=Cyrillic}/u.test(word)) return cut(russian(word.replaceAll("ё", "е").slice(0, MAX_WORD_CHARS)));
  // Hindi inflects by the vowel signs at the end of a word.
  if (/^\p{sc=Devanagari}/u.test(word)) return cut(word.slice(0, MAX_WORD_CHARS).replace(/(?<=..)\p{M}+$/u, ""));
  if (!/^[\p{sc=Latin}\p{sc=Greek}]/u.test(word)) return cut(word);
  const plain = word.normalize("NFD").replace(/\p{M}/gu, "").replaceAll("ı", "i").replaceAll("ß", "ss");
  return englishStem(plain.slice(0, MAX_WORD_CHARS));
}

/** A whole English stem is marked, so that it differs from a cut one of the same letters. */
function spelt(stem: string, spelling: Spelling): string {
  if (stem.length < STEM_LETTERS || !/^[\p{sc=Latin}\p{sc=Greek}]/u.test(stem)) return stem;
  return spelling === "english" ? `${stem}_` : stem.slice(0, STEM_LETTERS);
}

function remembered(word: string): string {
  let stem = stems.get(word);
  if (stem === undefined) {
    if (stems.size >= MAX_REMEMBERED_STEMS) stems.clear();
    stem = stemOf(word);
    stems.set(word, stem);
  }
  return stem;
}

/**
 * The terms of a text, in order and with repeats. Korean, Chinese and Japanese give overlapping pairs of
 * characters, so that 서울 finds 서울은; Thai and its neighbours are split by dictionary; other words are stemmed.
 */
export function termsOf(text: string, spelling: Spelling = "any"): string[] {
  const terms: string[] = [];
  const plain = text.normalize("NFKC").toLowerCase();
  for (const [run, paired, unspaced] of plain.matchAll(RUNS)) {
    if (paired) {
      const letters = [...run];
      if (letters.length === 1) terms.push(run);
      for (let at = 1; at < letters.length; at += 1) terms.push(`${letters[at - 1]}${letters[at]}`);
    } else if (unspaced) {
      // NFKC splits the Thai vowel ำ, which the dictionary knows only whole.
      const whole = run.replaceAll("\u0e4d\u0e32", "\u0e33");
      words ??= new Intl.Segmenter("und", { granularity: "word" });
      for (const { segment, isWordLike } of words.segment(whole)) if (isWordLike) terms.push(segment);
    } else terms.push(spelt(remembered(run), spelling) || run);
  }
  if (VIETNAMESE.test(plain))
    for (const [, first, second] of plain.matchAll(SYLLABLES)) terms.push(`${first}.${second}`);
  return terms;
}

/** Each identifier of a text as one term, whatever separates its parts. Numbers, ranges and measures such as 1kg are none. */
export function codesOf(text: string): string[] {
  return writtenCodes(text.normalize("NFKC")).map((code) => `_${code.toLowerCase().replace(/[-_/]/g, "")}`);
}

export function writtenCodes(text: string): string[] {
  return (text.match(CODE) ?? []).filter((code) => /^[a-z]|[-_/].*[a-z]|\d[-_/](?:\d{4}|\d+[-_/]\d)/i.test(code));
}

/** Every term by which a question may find a text, once. */
export function indexTerms(text: string): string[] {
  const whole = new Set(termsOf(text, "english"));
  const cut = [...whole].map((term) => (term.endsWith("_") ? term.slice(0, STEM_LETTERS) : term));
  return [...new Set([...whole, ...cut, ...codesOf(text)])];
}
