import { isUtf8 } from "node:buffer";
import { TeamError } from "../../core/errors.ts";
import type { Json } from "../../core/json.ts";
import type { HttpContext } from "./context.ts";
import { type Outline, outlineOf } from "./large-json.ts";

export const MAX_BODY_BYTES = 64_000_000;
const SMALL_BODY_BYTES = 1_000_000;
const MAX_DEPTH = 100;
const MAX_VALUES = 2_000_000;

function tooLarge(): TeamError {
  return new TeamError("request_too_large", `The request is larger than ${MAX_BODY_BYTES / 1e6} MB.`, {
    hint: "Send fewer or smaller files, or send a file by its URL.",
  });
}

function notJson(): TeamError {
  return new TeamError("parse_error", "The body is not valid JSON.", { hint: "Send one JSON object, as UTF-8." });
}

/** The chunks as they arrive. Node's own stream is the faster, and another host gives only the request's. */
function chunksOf(c: HttpContext): AsyncIterable<Uint8Array> | [] {
  return c.env?.incoming?.iterator({ destroyOnReturn: false }) ?? c.req.raw.body?.values({ preventCancel: true }) ?? [];
}

/** Counts the body as it arrives. Its memory goes back at once, and not at some later collection. */
async function readLarge(c: HttpContext): Promise<Outline> {
  const memory = new ArrayBuffer(0, { maxByteLength: MAX_BODY_BYTES });
  for await (const chunk of chunksOf(c)) {
    const at = memory.byteLength;
    if (at + chunk.length > MAX_BODY_BYTES) throw tooLarge();
    memory.resize(at + chunk.length);
    new Uint8Array(memory, at, chunk.length).set(chunk);
  }
  const outline = outlineOf(checkedUtf8(Buffer.from(memory, 0, memory.byteLength)));
  memory.resize(0);
  return outline;
}

/** Decoded leniently, ids that differ only in bad bytes would be the same id. */
function checkedUtf8(bytes: Buffer): Buffer {
  if (!isUtf8(bytes)) throw notJson();
  return bytes;
}

async function readOutline(c: HttpContext): Promise<Outline> {
  const stated = Number(c.req.header("content-length") ?? Number.NaN);
  if (stated > MAX_BODY_BYTES) throw tooLarge();
  if (!(stated <= SMALL_BODY_BYTES)) return readLarge(c);
  return { json: checkedUtf8(Buffer.from(await c.req.arrayBuffer())).toString() };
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

/** A connection on which the rest of a refused body is still coming cannot take another request, and must say so. */
export function closeIfUnread({ env }: HttpContext): void {
  if (env?.incoming?.complete === false) env.outgoing?.setHeader("connection", "close");
}

export async function readJson(c: HttpContext): Promise<unknown> {
  try {
    return parseJson(await readOutline(c));
  } finally {
    closeIfUnread(c);
  }
}

/** The body's very bytes, whether or not it states its length. */
export async function readAtMost(c: HttpContext, maxBytes: number): Promise<Buffer> {
  const check = (bytes: number): void => {
    if (!(bytes > maxBytes)) return;
    closeIfUnread(c);
    throw new TeamError("request_too_large", `The body is larger than ${maxBytes} bytes.`, {
      hint: "Send an id or an address, by which the agent can fetch the rest.",
    });
  };
  check(Number(c.req.header("content-length")));
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of chunksOf(c)) {
    bytes += chunk.length;
    check(bytes);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export function jsonOf(body: Buffer): Json {
  return parseJson({ json: checkedUtf8(body).toString() }) as Json;
}

function parseJson({ json, reviver }: Outline): unknown {
  checkShape(json);
  try {
    return JSON.parse(json.replace(/^\uFEFF/, ""), reviver);
  } catch {
    throw notJson();
  }
}
