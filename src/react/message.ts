import type { Json } from "../core/json.ts";
import type { CallerData } from "../core/task/extension.ts";
import { EXTENSION, type Message, type Part } from "../core/task/wire.ts";
import { mediaTypeOf } from "../core/text/media-types.ts";

export type RunInput = string | { text?: string; data?: Json; files?: readonly File[] };

export interface SendOptions {
  /** The conversation to go on with, or null for a new one. By default, that of the run that is shown. */
  conversation?: string | null;
  skill?: string;
  /** Sending the same id again finds the run that it started, and starts no other. */
  messageId?: string;
}

/** A multiple of three, so that the pieces' base64 can be joined. */
const PIECE_BYTES = 3 * 8192;

/** `crypto.randomUUID` is missing from pages served over plain HTTP. */
export function newMessageId(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (word) => word.toString(36)).join("-");
}

async function filePart(file: File): Promise<Part> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  let raw = "";
  for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
    raw += btoa(String.fromCharCode(...bytes.subarray(at, at + PIECE_BYTES)));
  }
  // Systems disagree about types: Windows calls a CSV file an Excel sheet, and a TypeScript file a video.
  const known = mediaTypeOf(file.name);
  return { raw, filename: file.name, mediaType: known === "application/octet-stream" ? file.type || known : known };
}

export async function messageOf(
  input: RunInput,
  ids: Pick<Message, "messageId" | "contextId" | "taskId">,
  extension: CallerData,
): Promise<Message> {
  const { text = "", data, files = [] } = typeof input === "string" ? { text: input } : input;
  const others = [...(data === undefined ? [] : [{ data }]), ...(await Promise.all(files.map(filePart)))];
  const parts = text || others.length === 0 ? [{ text }, ...others] : others;
  return { ...ids, role: "ROLE_USER", parts, metadata: { [EXTENSION]: extension } };
}
