import { TeamError } from "../core/errors.ts";
import type { HttpContext } from "./http-context.ts";

export const MAX_BODY_BYTES = 64_000_000;
const MAX_DEPTH = 100;
const MAX_VALUES = 2_000_000;

function tooLarge(): TeamError {
  return new TeamError("request_too_large", `The request is larger than ${MAX_BODY_BYTES / 1e6} MB.`, {
    hint: "Send fewer or smaller files, or send a file by its URL.",
  });
}

/** A body that does not state its length is counted as it arrives. */
async function readText(c: HttpContext): Promise<string> {
  const stated = c.req.header("content-length");
  if (Number(stated) > MAX_BODY_BYTES) throw tooLarge();
  if (stated !== undefined) return c.req.text();
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of c.req.raw.body?.values({ preventCancel: true }) ?? []) {
    bytes += chunk.length;
    if (bytes > MAX_BODY_BYTES) throw tooLarge();
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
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

export async function readJson(c: HttpContext): Promise<unknown> {
  return parseJson(await readText(c));
}

function parseJson(text: string): unknown {
  checkShape(text);
  try {
    return JSON.parse(text);
  } catch {
    throw new TeamError("parse_error", "The body is not valid JSON.", { hint: "Send one JSON object, as UTF-8." });
  }
}
