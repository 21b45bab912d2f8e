/** Between A2A parts and the content that agents see. */

import { type Content, type Reply, type Source, sourceLabel, type TaskFile } from "./content.ts";
import { extensionOf } from "./extension.ts";
import { EXTENSION, type Part } from "./wire.ts";

/** A reply in the form in which it is stored. */
export type StoredReply = Omit<Reply, keyof Content> & { parts: Part[] };

export function toParts({ text, data, files = [] }: Content): Part[] {
  const parts: Part[] = text ? [{ text }] : [];
  if (data !== undefined) parts.push({ data, mediaType: "application/json" });
  for (const { name, mediaType, bytes, url } of files) {
    const body = url && !bytes ? { url } : { raw: Buffer.from(bytes ?? []).toString("base64") };
    parts.push({ ...body, filename: name, mediaType });
  }
  return parts.length > 0 ? parts : [{ text: "" }];
}

export function fromParts(parts: readonly Part[]): Content {
  const data = dataOf(parts);
  const files = parts.filter(isFile).map((part, index): TaskFile => {
    const body = part.raw === undefined ? { url: part.url } : { bytes: Buffer.from(part.raw, "base64") };
    return { ...describeFile(part, index), ...body };
  });
  return { text: textOf(parts), ...(data !== undefined && { data }), ...(files.length > 0 && { files }) };
}

export function storeReply({ text, data, files, ...rest }: Reply): StoredReply {
  return { ...rest, parts: toParts({ text, data, files }) };
}

export function restoreReply({ parts, ...rest }: StoredReply): Reply {
  return { ...rest, ...fromParts(parts) };
}

export function isFile(part: Part): boolean {
  return part.raw !== undefined || part.url !== undefined;
}

export function describeFile(part: Part, index: number): { name: string; mediaType: string } {
  return { name: part.filename || `file-${index + 1}`, mediaType: part.mediaType || "application/octet-stream" };
}

/** The text, without a source list that was added for clients that ignore the extension. */
export function textOf(parts: readonly Part[], separator = "\n"): string {
  return parts
    .filter((part) => part.text !== undefined && !extensionOf<{ sourceList?: true }>(part)?.sourceList)
    .map((part) => part.text)
    .join(separator);
}

const TITLE_CHARS = 200;

export function titleOf(parts: readonly Part[]): string {
  return textOf(parts).slice(0, TITLE_CHARS);
}

/** The one data part's value, or a list of them all when there are several. */
export function dataOf(parts: readonly Part[]): Content["data"] {
  const values = parts.flatMap((part) => (part.data === undefined ? [] : [part.data]));
  return values.length > 1 ? values : values[0];
}

export function sourceListPart(sources: readonly Source[]): Part {
  const lines = sources.map((source, index) => `[${index + 1}] ${sourceLabel(source)}`);
  return { text: `\n\n${lines.join("\n")}`, metadata: { [EXTENSION]: { sourceList: true } } };
}

const PREVIEW_CHARS = 4000;

/** Parts cut down for the timeline, which every ancestor stores again. */
export function previewParts(parts: readonly Part[]): Part[] {
  return parts.slice(0, 50).map((part) => {
    if (isFile(part)) return { raw: "", filename: part.filename, mediaType: part.mediaType };
    const text = part.text ?? JSON.stringify(part.data);
    return text.length > PREVIEW_CHARS ? { text: `${text.slice(0, PREVIEW_CHARS)}…` } : part;
  });
}
