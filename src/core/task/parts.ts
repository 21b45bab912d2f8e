/** Between A2A parts and the content that agents see. */

import {
  type Content,
  type ReadableFile,
  type Reply,
  type Source,
  sourceLabel,
  type TaskFile,
} from "../agent/content.ts";
import { TeamError } from "../errors.ts";
import { ignore } from "../waiting.ts";
import { extensionOf } from "./extension.ts";
import { EXTENSION, type FileRef, type Part } from "./wire.ts";

/** A reply in the form in which it is stored. */
export type StoredReply = Omit<Reply, keyof Content> & { parts: Part[] };

export type ReadFile = (file: FileRef) => Promise<Uint8Array>;

/** What each stored file's `read` reads. No JSON can hold a function, so no caller's data can pass for such a file. */
const STORED = new WeakMap<object, FileRef>();

type AnyFile = TaskFile & Partial<ReadableFile>;

function storedAs({ bytes, read }: AnyFile): FileRef | undefined {
  return !bytes && read ? STORED.get(read) : undefined;
}

export function hasBody(file: TaskFile): boolean {
  return file.bytes instanceof Uint8Array || typeof file.url === "string" || storedAs(file) !== undefined;
}

function bodyOf(file: TaskFile): Pick<Part, "raw" | "url"> {
  const { bytes, url } = file;
  if (!bytes) return url ? { url } : { raw: storedAs(file) ?? "" };
  const view = ArrayBuffer.isView(bytes) ? Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength) : undefined;
  return { raw: (view ?? Buffer.from(bytes)).toString("base64") };
}

export function toParts({ text, data, files = [] }: Content): Part[] {
  const parts: Part[] = text ? [{ text }] : [];
  if (data !== undefined) parts.push({ data, mediaType: "application/json" });
  for (const file of files) parts.push({ ...bodyOf(file), filename: file.name, mediaType: file.mediaType });
  return parts.length > 0 ? parts : [{ text: "" }];
}

/** `read` is not enumerable here, so that a file which has its bytes is still plain data to copy and compare. */
export function readable(file: AnyFile): ReadableFile {
  const { name, bytes, url, read: own } = file;
  if (own && !bytes) return file as ReadableFile;
  const read = async (): Promise<Uint8Array> => {
    if (bytes) return bytes;
    throw new TeamError("file_missing", `${name} is given by its address, and has no bytes here.`, {
      hint: `Fetch ${url ? "its url" : "it"} in a step.`,
    });
  };
  return Object.defineProperty({ ...file }, "read", { value: read, enumerable: false }) as ReadableFile;
}

function fileOf(part: Part, index: number, readFile: ReadFile | undefined): ReadableFile {
  const { raw, url } = part;
  const about = describeFile(part, index);
  if (typeof raw === "string") return readable({ ...about, bytes: Buffer.from(raw, "base64") });
  if (!raw || !readFile) return readable({ ...about, url });
  const read = (): Promise<Uint8Array> => readFile(raw);
  STORED.set(read, raw);
  return { ...about, read };
}

/** Parts from the log need `readFile`, and their files come unread. */
export function fromParts(parts: readonly Part[], readFile?: ReadFile): Content<ReadableFile> {
  const data = dataOf(parts);
  const files = parts.filter(isFile).map((part, index) => fileOf(part, index, readFile));
  return { text: textOf(parts), ...(data !== undefined && { data }), ...(files.length > 0 && { files }) };
}

export function withReaders<Given extends Content>(content: Given): Omit<Given, "files"> & Content<ReadableFile> {
  const { files, ...rest } = content;
  return { ...rest, text: content.text, ...(files && { files: files.map(readable) }) };
}

function hasUnreadFiles({ files }: Pick<Content, "files">): boolean {
  return files?.some(storedAs) ?? false;
}

/** The same content, with the bytes of every stored file. */
export async function withBytes<Given extends Pick<Content, "files">>(content: Given): Promise<Given> {
  if (!hasUnreadFiles(content)) return content;
  const files: TaskFile[] = [];
  for (const file of content.files ?? []) {
    files.push(storedAs(file) ? readable({ ...file, bytes: await readable(file).read() }) : file);
  }
  return { ...content, files };
}

/** Uses the content once it has its bytes, which is at once if it has them already. */
export function whenRead<T>(content: Content, use: (content: Content) => Promise<T>): Promise<T> {
  if (!hasUnreadFiles(content)) return use(content);
  const result = withBytes(content).then(use);
  // The loser of a race is often never awaited.
  result.catch(ignore);
  return result;
}

export function storeReply({ text, data, files, ...rest }: Reply): StoredReply {
  return { ...rest, parts: toParts({ text, data, files }) };
}

export function restoreReply({ parts, ...rest }: StoredReply, readFile?: ReadFile): Reply<ReadableFile> {
  return { ...rest, ...fromParts(parts, readFile) };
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

export function titleOf(parts: readonly Part[], trigger?: { name: string }): string {
  const text = (textOf(parts) || parts.flatMap(({ filename }) => filename ?? []).join(", ")).slice(0, TITLE_CHARS);
  return trigger ? `[${trigger.name}] ${text}`.trimEnd() : text;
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
