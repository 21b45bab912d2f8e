/**
 * Reads a request's body, up to a limit. Hono's `bodyLimit` turns every body into a web stream, which took a small
 * request over three times the processor time when it was measured.
 */

import { TeamError } from "../../core/errors.ts";
import type { HttpContext } from "./context.ts";
import { jsonOf, outlineOf, parseOutline } from "./parse-json.ts";

export const MAX_BODY_BYTES = 64_000_000;
const SMALL_BODY_BYTES = 1_000_000;

/** A connection on which the rest of a refused body is still coming cannot take another request, and must say so. */
export function closeIfUnread({ env }: HttpContext): void {
  if (env?.incoming?.complete === false) env.outgoing?.setHeader("connection", "close");
}

/** The body as it arrives, whether or not it states its length. */
async function* chunksOf(c: HttpContext, maxBytes: number): AsyncGenerator<Uint8Array> {
  function refuse(): never {
    closeIfUnread(c);
    throw new TeamError("request_too_large", `The request is larger than ${maxBytes.toLocaleString("en")} bytes.`, {
      hint: "Send less, or send an address from which the agent can fetch the rest.",
    });
  }
  if (Number(c.req.header("content-length")) > maxBytes) refuse();
  // Node's own stream is the faster, and another host gives only the request's.
  const chunks =
    c.env?.incoming?.iterator({ destroyOnReturn: false }) ?? c.req.raw.body?.values({ preventCancel: true });
  let bytes = 0;
  for await (const chunk of chunks ?? []) {
    bytes += chunk.length;
    if (bytes > maxBytes) refuse();
    yield chunk;
  }
}

export async function readBytes(c: HttpContext, maxBytes: number = MAX_BODY_BYTES): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of chunksOf(c, maxBytes)) chunks.push(chunk);
  return Buffer.concat(chunks);
}

export async function readJson(c: HttpContext): Promise<unknown> {
  if (Number(c.req.header("content-length")) <= SMALL_BODY_BYTES) return jsonOf(Buffer.from(await c.req.arrayBuffer()));
  // Memory of this kind goes back as soon as it is shrunk, and not at some later collection.
  const memory = new ArrayBuffer(0, { maxByteLength: MAX_BODY_BYTES });
  for await (const chunk of chunksOf(c, MAX_BODY_BYTES)) {
    const at = memory.byteLength;
    memory.resize(at + chunk.length);
    new Uint8Array(memory, at, chunk.length).set(chunk);
  }
  const outline = outlineOf(Buffer.from(memory, 0, memory.byteLength));
  memory.resize(0);
  return parseOutline(outline);
}
