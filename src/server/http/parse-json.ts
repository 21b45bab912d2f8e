/** A request's bytes as JSON, within bounds on its time and memory. */

import { isUtf8 } from "node:buffer";
import { randomUUID } from "node:crypto";
import { TeamError } from "../../core/errors.ts";
import type { Json } from "../../core/json.ts";

const MAX_DEPTH = 100;
const MAX_VALUES = 2_000_000;
const LONG_BYTES = 500_000;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;

interface Outline {
  /** The JSON, with a short mark in place of each long base64 value. */
  json: string;
  /** Puts those values back. */
  reviver?: ((key: string, value: unknown) => unknown) | undefined;
}

function notJson(): TeamError {
  return new TeamError("parse_error", "The body is not valid JSON.", { hint: "Send one JSON object, as UTF-8." });
}

/** Decoded leniently, ids that differ only in bad bytes would be the same id. */
function checkUtf8(bytes: Buffer): void {
  if (!isUtf8(bytes)) throw notJson();
}

/** Where the JSON string that opens at `start` closes. */
function stringEnd(json: string, start: number): number {
  for (let end = json.indexOf('"', start + 1); end > 0; end = json.indexOf('"', end + 1)) {
    let backslashes = 0;
    while (json[end - backslashes - 1] === "\\") backslashes += 1;
    if (backslashes % 2 === 0) return end;
  }
  return json.length;
}

/** Runs before the parser, which would take seconds and gigabytes over a body that is all structure. */
export function checkShape(json: string): void {
  let depth = 0;
  let values = 0;
  for (let at = 0; at < json.length && depth <= MAX_DEPTH && values <= MAX_VALUES; at += 1) {
    const character = json[at];
    if (character === '"') at = stringEnd(json, at);
    else if (character === "," || character === "{" || character === "[") {
      values += 1;
      if (character !== ",") depth += 1;
    } else if (character === "}" || character === "]") depth -= 1;
  }
  if (depth <= MAX_DEPTH && values <= MAX_VALUES) return;
  const fault = depth > MAX_DEPTH ? `is nested over ${MAX_DEPTH} deep` : `has over ${MAX_VALUES / 1e6} million values`;
  throw new TeamError("limit_exceeded", `The request's JSON ${fault}.`, { hint: "Send such data as a file." });
}

/** Cuts files out. Each would otherwise be in memory three times: as bytes, as JSON text, and as its own string. */
export function outlineOf(body: Buffer): Outline {
  checkUtf8(body);
  const cut = new Map<unknown, string>();
  let json = "";
  let from = 0;
  for (let open = body.indexOf(QUOTE), close = 0; open >= 0; open = close) {
    close = body.indexOf(QUOTE, open + 1);
    if (close - open < LONG_BYTES || body[open - 1] === BACKSLASH) continue;
    const value = body.toString("latin1", open + 1, close);
    if (/[^\w+/=-]/.test(value) || !/^\s*[,}]/.test(body.toString("latin1", close + 1, close + 100))) continue;
    const mark = randomUUID();
    cut.set(mark, value);
    json += body.toString("utf8", from, open + 1) + mark;
    from = close;
  }
  json += body.toString("utf8", from);
  return { json, reviver: cut.size > 0 ? (_key, value) => cut.get(value) ?? value : undefined };
}

export function parseOutline({ json, reviver }: Outline): Json {
  checkShape(json);
  try {
    return JSON.parse(json.replace(/^\uFEFF/, ""), reviver);
  } catch {
    throw notJson();
  }
}

export function jsonOf(body: Buffer): Json {
  checkUtf8(body);
  return parseOutline({ json: body.toString() });
}
