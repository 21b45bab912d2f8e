/** The files of an answer, and how they leave the browser. */

import { describeFile, isFile } from "../../src/core/task/parts.ts";
import type { RunResult } from "../../src/core/task/result.ts";
import { recordFiles } from "../../src/core/task/verdict-record.ts";
import type { Part } from "../../src/core/task/wire.ts";
import { isBinary } from "../../src/core/text/encoding.ts";

export interface Delivered {
  /** Relative, and never leading out of the folder that it is unpacked in. */
  path: string;
  name: string;
  mediaType: string;
  bytes: Uint8Array<ArrayBuffer>;
  url: string | undefined;
}

const MAX_SHOWN_BYTES = 1_000_000;

export function textIn({ bytes, url }: Delivered): string | undefined {
  return url || bytes.length > MAX_SHOWN_BYTES || isBinary(bytes) ? undefined : new TextDecoder().decode(bytes);
}

function decoded(base64: string): Uint8Array<ArrayBuffer> {
  const binary = atob(base64.replaceAll("-", "+").replaceAll("_", "/"));
  return new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at));
}

export function deliveredOf(parts: readonly Part[]): Delivered[] {
  const files = parts.filter(isFile).map((part, index) => {
    return {
      ...describeFile(part, index),
      bytes: decoded(typeof part.raw === "string" ? part.raw : ""),
      url: part.url,
    };
  });
  return withPaths(files);
}

/** In the order of a tree. Two files of one name both stay. */
export function withPaths(given: readonly Omit<Delivered, "path">[]): Delivered[] {
  const taken = new Set<string>();
  const files = given.map((file, index) => {
    const steps = file.name.split(/[\\/:]/).filter((step) => !/^\.*$/.test(step));
    let path = steps.join("/") || "file";
    while (taken.has(path)) path = path.replace(/[^/]*$/, `${index + 1}-$&`);
    taken.add(path);
    return { ...file, path };
  });
  return files.sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** The type is withheld, so that the browser saves a generated page and never opens it in this origin. */
export function save(name: string, bytes: Uint8Array<ArrayBuffer>): void {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** With the run's verdicts, so that `verify` can check the unpacked folder. */
export async function saveZip(result: RunResult, files: readonly Delivered[]): Promise<void> {
  const { zipSync } = await import("fflate");
  const entries = files.filter(({ url }) => !url).map(({ path, bytes }) => [path, bytes]);
  const record = recordFiles(result).map(({ name, bytes }) => [name, bytes]);
  save(`run-${result.run.slice(0, 8)}.zip`, new Uint8Array(zipSync(Object.fromEntries([...entries, ...record]))));
}
