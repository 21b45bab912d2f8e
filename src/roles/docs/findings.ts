/** Chooses the passages that a message is answered from. */

import type { Source } from "../../core/agent/content.ts";
import { type Scope, SHARED, type StoredPassage } from "../../documents/index/document-index.ts";
import type { Library } from "../../documents/library.ts";
import { quoteOf } from "../../documents/quote.ts";
import { asksToSee, isTitleOf, pointsAtAttachment, summarySubject, withoutFraming } from "../wording/documents.ts";
import { withNamesMarked } from "../wording/effects.ts";

export type Finding = { source: Source; text: string };

export type Findings = {
  /** The best first. */
  passages: Finding[];
  /** `answer`: the first passage can stand as the answer. `lead`: only a model can tell. `summary`: whole files. */
  kind: "answer" | "lead" | "summary";
  warnings: string[];
};

export interface Asking {
  text: string;
  /** The asker's own, the conversation's first. */
  scopes: [Scope, Scope];
  /** The files of this very message. */
  attached: Held[];
}

export type Held = { scope: Scope; name: string };

const MAX_PASSAGES = 6;
/** A model can tell a paraphrase from a chance match, so it is shown weaker passages than are quoted. */
const WORTH_READING = 0.6;
/** How much of whole files a model is given. */
const MAX_WHOLE_CHARS = 24_000;
const MAX_WHOLE_PASSAGES = 200;
const MAX_WHOLE_FILES = 20;

function findingOf({ file, place, text }: StoredPassage, weights = new Map<string, number>()): Finding {
  return { source: { file, ...place, quote: quoteOf(text, weights) }, text };
}

/** The files' passages in order, thinned evenly where they are more than a model is given. */
async function wholeOf({ index }: Library, files: Held[]): Promise<{ passages: StoredPassage[]; thinned: boolean }> {
  const shown = files.slice(0, MAX_WHOLE_FILES);
  const whole = { passages: [] as StoredPassage[], thinned: shown.length < files.length };
  for (const { scope, name } of shown) {
    const all = await index.passages(scope, name, MAX_WHOLE_PASSAGES);
    const share = MAX_WHOLE_CHARS / shown.length / all.reduce((sum, { text }) => sum + text.length, 0);
    whole.passages.push(...all.filter((_, at) => share >= 1 || (at * share) % 1 < share));
    whole.thinned ||= share < 1 || all.length === MAX_WHOLE_PASSAGES;
  }
  return whole;
}

/** The files that a request for a summary means, if it means files and not a subject. */
async function summarised({ index }: Library, { text, scopes, attached }: Asking, subject: string): Promise<Held[]> {
  const held: Held[] = [];
  for (const scope of [...scopes, SHARED])
    for (const { name, passages } of await index.entries(scope)) if (passages > 0) held.push({ scope, name });
  const mentioned = new Set(
    withNamesMarked(
      text,
      held.map(({ name }) => name),
    ).named,
  );
  const named = held.filter(({ name }) => mentioned.has(name));
  if (named.length > 0) return named.filter(({ scope }) => scope === named[0]?.scope);
  if (subject !== "") return held.filter(({ name }) => isTitleOf(subject, name)).slice(0, 1);
  if (attached.length > 0) return attached;
  return held.filter(({ scope }) => scope === scopes[0] || held.length === 1).slice(0, 1);
}

export async function find(library: Library, asking: Asking, signal: AbortSignal): Promise<Findings> {
  const { text, scopes, attached } = asking;
  const subject = summarySubject(text);
  const summary = async (files: Held[]): Promise<Findings> => {
    const { passages, thinned } = await wholeOf(library, files);
    const warnings = thinned
      ? ["The text is too long to read whole, so the summary rests on passages from all through it."]
      : [];
    return { kind: "summary", passages: passages.map((passage) => findingOf(passage)), warnings };
  };
  const files = subject === undefined ? [] : await summarised(library, asking, subject);
  if (files.length > 0) return summary(files);

  const { hits, weights, warnings } = await library.search(
    [...scopes, SHARED],
    subject || withoutFraming(text),
    signal,
  );
  const [last] = await library.index.entries(scopes[0]);
  const latest = attached.length === 0 && last ? [{ scope: scopes[0], name: last.name }] : [];
  const points = pointsAtAttachment(text);
  const meant = [...attached, ...(points ? latest : [])];
  const isAttached = (hit: StoredPassage): boolean =>
    meant.some(({ scope, name }) => scope === hit.scope && name === hit.file);
  // Someone who attaches a file asks about it: its passages come first, and need less evidence.
  const own = hits.filter((hit) => isAttached(hit) && hit.evidence >= WORTH_READING);
  const others = hits.filter((hit) => !isAttached(hit) && hit.evidence >= WORTH_READING);
  const best = [...own, ...others].slice(0, MAX_PASSAGES);
  const othersAnswer = !(points && meant.length > 0) && (best[0]?.evidence ?? 0) >= 1;
  const kind = own.length > 0 || othersAnswer ? "answer" : "lead";
  if (kind === "lead" && meant.length > 0 && (subject !== undefined || asksToSee(text))) return summary(meant);

  // A question may share no word with the file that it is about ("translate this"), so a model sees that too.
  const rest = await wholeOf(library, [...attached, ...(kind === "answer" ? [] : latest)]);
  const passages = [...best, ...rest.passages.filter(({ id }) => !best.some((hit) => hit.id === id))];
  return { kind, passages: passages.map((passage) => findingOf(passage, weights)), warnings };
}
