/** Hides secrets in what leaves an agent. */

import { isObject } from "../json.ts";
import { type Span, Spellings } from "./spellings.ts";

export type Redact = <T>(value: T) => T;

const MASK = "[secret]";

/** A shorter secret is hidden only as a whole word, since it may well be a part of a longer one. */
export const MIN_DISTINCT_CHARS = 6;

/** Fields that programs read: ids, names from the team file, fixed words, digests, signatures and files' bytes. */
const STRUCTURE = new Set(
  `id key call via task run origin earlier retryOf childTask question after undoes
  taskId contextId messageId referenceTaskIds extensions traceparent time until
  agent peer reviewer worker entry from to skill model models setting cappedBy
  type state role basis review outcome method priority level mediaType
  digest jws raw`.split(/\s+/),
);

/** Fields that programs read too, but that an agent's code may fill with anything. Only a plain word is structure. */
const WORDS = new Set(["code", "kind", "name"]);

/** Whether a field holds an agent's own JSON, in which nothing is structure and even a key may be a secret. */
function isPayload(holder: Record<string, unknown>, name: string): boolean {
  if (name === "data") return holder.type !== "note" || holder.kind !== "verdict";
  // A tool call, in a recorded prompt.
  if (name === "input") return "id" in holder;
  return name === "details" || name === "attached";
}

const prepared = new WeakMap<readonly string[], Spellings[]>();

/** Prepared once for each list, since a stream asks at every chunk. */
function spellingsOf(secrets: readonly string[]): Spellings[] {
  const all = prepared.get(secrets) ?? secrets.filter(Boolean).map((secret) => new Spellings(secret));
  prepared.set(secrets, all);
  return all;
}

function isWholeWord(text: string, [start, end]: Span): boolean {
  // An escape such as \n or %20 ends in a letter or digit, and still parts two words.
  const before = text.slice(Math.max(0, start - 3), start).replace(/\\[a-z]$|%[\da-f]{2}$/i, " ");
  return !/[a-z\d]$/i.test(before) && !/[a-z\d]/i.test(text.charAt(end));
}

/** Where the secrets stand, in order. Those that overlap are one span, so that no end of either is left. */
function spansOf(text: string, secrets: readonly string[]): Span[] {
  const found = spellingsOf(secrets)
    .flatMap((secret) => secret.spansIn(text))
    .filter((span) => span[1] - span[0] >= MIN_DISTINCT_CHARS || isWholeWord(text, span));
  // The mask counts as a secret, so a second pass changes nothing even if a password is "secret".
  for (let at = text.indexOf(MASK); at >= 0; at = text.indexOf(MASK, at + 1)) found.push([at, at + MASK.length]);
  const merged: Span[] = [];
  for (const span of found.sort(([a], [b]) => a - b)) {
    const last = merged.at(-1);
    if (last && span[0] < last[1]) last[1] = Math.max(last[1], span[1]);
    else merged.push(span);
  }
  return merged;
}

function masked(text: string, secrets: readonly string[]): string {
  let result = "";
  let from = 0;
  for (const [start, end] of spansOf(text, secrets)) {
    result += text.slice(from, start) + MASK;
    from = end;
  }
  return result + text.slice(from);
}

/** Replaces each secret in a text or a JSON value, and leaves the structure of events, verdicts and log lines whole. */
export function redactor(secrets: readonly string[]): Redact {
  if (secrets.length === 0) return (value) => value;
  const hide = (text: string): string => masked(text, secrets);

  function payload(value: unknown): unknown {
    if (typeof value === "string") return hide(value);
    if (typeof value === "number") return secrets.includes(String(value)) ? MASK : value;
    if (Array.isArray(value)) return value.map(payload);
    if (!isObject(value)) return value;
    if (typeof value.toJSON === "function") return payload(value.toJSON());
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [hide(key), payload(item)]));
  }

  function field(value: unknown, key: string): unknown {
    if (typeof value === "string") {
      if (STRUCTURE.has(key) || (WORDS.has(key) && /^[a-z_-]+$/.test(value))) return value;
      // An operation's label is its kind, and then the name that the agent gave it.
      return key === "label" ? value.replace(/ .*/s, hide) : hide(value);
    }
    if (Array.isArray(value)) return value.map((item) => field(item, key));
    if (!isObject(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([name, item]) => [name, isPayload(value, name) ? payload(item) : field(item, name)]),
    );
  }

  return <T>(value: T): T => field(value, "") as T;
}

/** The end of a streamed text that must wait, since more text could complete it to a secret. */
export function unfinishedSecret(text: string, secrets: readonly string[]): string {
  const all = spellingsOf(secrets);
  const longest = Math.max(0, ...all.map((secret) => secret.maxLength));
  for (let start = Math.max(0, text.length - longest); start < text.length; start += 1) {
    if (!all.some((secret) => secret.beginsWith(text, start))) continue;
    // A cut inside another secret would leave two halves, of which neither is hidden.
    const cut = spansOf(text, secrets).find(([from, to]) => from < start && start < to);
    return text.slice(cut?.[0] ?? start);
  }
  return "";
}
