/** A body that is mostly a file would be in memory three times: as bytes, as JSON text, and as the file's own string. */

import { randomUUID } from "node:crypto";

const [QUOTE, BACKSLASH] = [0x22, 0x5c];
const LONG_BYTES = 500_000;

export interface Outline {
  /** The JSON, with a short mark in place of each long base64 value. */
  json: string;
  /** Puts those values back. */
  reviver?: ((key: string, value: unknown) => unknown) | undefined;
}

export function outlineOf(body: Buffer): Outline {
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
