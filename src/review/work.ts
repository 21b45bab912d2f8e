/** The digests by which assignments and verdicts name requests and work. */

import * as z from "zod";
import type { Content, TaskFile } from "../core/agent/content.ts";
import { sha256 } from "../core/ids.ts";
import { stableJson } from "../core/json.ts";
import { fromParts, toParts } from "../core/task/parts.ts";
import { relativeName } from "../sandbox/file-names.ts";

export const fileDigest = z.object({ name: z.string(), sha256: z.string() });
export type FileDigest = z.infer<typeof fileDigest>;

export const workDigest = z.object({ text: z.string(), files: z.array(fileDigest) });
export type WorkDigest = z.infer<typeof workDigest>;

export function digestOf(value: unknown): string {
  return sha256(stableJson(value));
}

/** The content as its receiver sees it, so that both sides take the same digest. */
export function asReceived(content: Content): Content {
  return fromParts(toParts(content));
}

export function digestFile({ name, bytes, url }: TaskFile): FileDigest {
  return { name, sha256: bytes ? sha256(bytes) : `url:${url}` };
}

export function digestWork({ text, data, files = [] }: Content): WorkDigest {
  const digests = files.map(digestFile).sort((a, b) => (`${a.name}\0${a.sha256}` < `${b.name}\0${b.sha256}` ? -1 : 1));
  return { text: digestOf([text, data ?? null]), files: digests };
}

/** A manager may put a worker's files into a folder, but may not rename them. */
export function isSameFile(delivered: FileDigest, reviewed: FileDigest): boolean {
  const path = ({ name }: FileDigest): string => `/${relativeName(name) ?? name}`;
  return delivered.sha256 === reviewed.sha256 && path(delivered).endsWith(path(reviewed));
}

/** Files were checked together, so all of them must be there. Work without files is its text. */
export function isDelivered(reviewed: WorkDigest, delivered: WorkDigest): boolean {
  if (reviewed.files.length === 0) return delivered.files.length === 0 && reviewed.text === delivered.text;
  return reviewed.files.every((file) => delivered.files.some((other) => isSameFile(other, file)));
}
