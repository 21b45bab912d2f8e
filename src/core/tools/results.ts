/** What a tool returns, as the journal keeps it and as the model reads it. */

import type { TaskFile } from "../agent/content.ts";
import { isObject } from "../json.ts";

const MAX_RESULT_CHARS = 30_000;

export type ToolResult = { text: string; files?: TaskFile[] | undefined };

type StoredResult = { text: string; files?: { name: string; mediaType: string; base64: string }[] };

export function clipped(text: string, maxChars: number = MAX_RESULT_CHARS): string {
  if (text.length <= maxChars) return text;
  const half = maxChars / 2;
  return `${text.slice(0, half)}\n[${text.length - maxChars} characters left out]\n${text.slice(-half)}`;
}

function hasFiles(value: unknown): value is { text?: string; files: TaskFile[] } {
  const files: unknown = isObject(value) && value.files;
  return Array.isArray(files) && files.length > 0 && files.every((file) => file?.bytes instanceof Uint8Array);
}

export function resultOf(returned: unknown): ToolResult {
  if (hasFiles(returned)) return { text: clipped(returned.text ?? ""), files: returned.files };
  return { text: clipped(typeof returned === "string" ? returned : (JSON.stringify(returned) ?? "Done.")) };
}

export function storeResult({ text, files }: ToolResult): StoredResult {
  const stored = files?.map(({ name, mediaType, bytes = [] }) => ({
    name,
    mediaType,
    base64: Buffer.from(bytes).toString("base64"),
  }));
  return { text, files: stored };
}

export function restoreResult({ text, files }: StoredResult): ToolResult {
  if (!files) return { text };
  return { text, files: files.map(({ base64, ...file }) => ({ ...file, bytes: Buffer.from(base64, "base64") })) };
}
