/** Two drafts, or a patch, as one list of changed files. */

import { parsePatch, type StructuredPatchHunk, structuredPatch } from "diff";
import { type Delivered, textIn } from "../delivered.ts";

export interface DiffLine {
  key: string;
  /** `@` starts a hunk, and a backslash follows a line that has no line end. */
  sign: string;
  text: string;
  before?: number;
  after?: number;
}

export interface FileDiff {
  path: string;
  fate?: "added" | "removed" | undefined;
  renamedFrom?: string | undefined;
  /** Absent for a file that is not text, or is too large to compare. */
  lines: DiffLine[] | undefined;
}

type Hunk = Pick<StructuredPatchHunk, "oldStart" | "newStart" | "lines">;

/** Past this the two texts have little in common, and finding that little would stall the page. */
const MAX_EDITS = 2000;

function linesOf(hunks: readonly Hunk[]): DiffLine[] {
  const all: DiffLine[] = [];
  const add = (line: Omit<DiffLine, "key">): number => all.push({ key: String(all.length), ...line });
  for (let { oldStart: before, newStart: after, lines } of hunks) {
    if (all.length > 0 || Math.max(before, after) > 1) add({ sign: "@", text: "" });
    for (const line of lines) {
      const sign = line[0] ?? " ";
      const numbers = {
        ...(" -".includes(sign) && { before: before++ }),
        ...(" +".includes(sign) && { after: after++ }),
      };
      add({ sign, text: line.slice(1), ...numbers });
    }
  }
  return all;
}

function hunksBetween(before: string, after: string): Hunk[] {
  const patch = structuredPatch("", "", before, after, "", "", { context: 3, maxEditLength: MAX_EDITS });
  const signed = (sign: string, text: string): string[] =>
    text
      ? text
          .replace(/\n$/, "")
          .split("\n")
          .map((line) => sign + line)
      : [];
  return patch?.hunks ?? [{ oldStart: 1, newStart: 1, lines: [...signed("-", before), ...signed("+", after)] }];
}

function areSame(a: Uint8Array, b: Uint8Array): boolean {
  return a.length === b.length && a.every((byte, at) => byte === b[at]);
}

export function diffsBetween(before: readonly Delivered[], after: readonly Delivered[]): FileDiff[] {
  const [old, now] = [before, after].map((files) => new Map(files.map((file) => [file.path, file])));
  const paths = new Set([...before, ...after].map(({ path }) => path).sort());
  return [...paths].flatMap((path): FileDiff | [] => {
    const [from, to] = [old?.get(path), now?.get(path)];
    if (from && to && areSame(from.bytes, to.bytes)) return [];
    const [a, b] = [from, to].map((file) => (file ? textIn(file) : ""));
    const lines = a === undefined || b === undefined ? undefined : linesOf(hunksBetween(a, b));
    return { path, fate: from && to ? undefined : to ? "added" : "removed", lines };
  });
}

/** git quotes a name that is not plain ASCII, and writes its bytes in octal. */
function unquoted(name: string): string {
  if (!name.startsWith('"')) return name;
  const escaped = name.slice(1, -1).replace(/\\([0-7]{3})|\\(["\\])|%/g, (percent, octal, sign) => {
    return octal ? `%${Number.parseInt(octal, 8).toString(16).padStart(2, "0")}` : encodeURIComponent(sign ?? percent);
  });
  return new URLSearchParams(`name=${escaped.replace(/[&+]/g, encodeURIComponent)}`).get("name") ?? name;
}

/** Empty unless git wrote the patch. No line of a file's content starts as each file's part of it does. */
export function diffsInPatch(patch: Uint8Array): FileDiff[] {
  const [, ...parts] = `\n${new TextDecoder().decode(patch)}`.split("\ndiff --git ");
  const diffs = parts.map((part): FileDiff => {
    const [head = ""] = part.split("\n@@ ", 1);
    const said = (label: string): string | undefined => new RegExp(`\\n${label} (.*)`).exec(head)?.[1];
    // But for a rename, the first line is one name twice.
    const [names = ""] = head.split("\n", 1);
    const [from, to] = [said("rename from"), said("(?:rename|copy) to")];
    const hunks = parsePatch(part.slice(head.length + 1))[0]?.hunks ?? [];
    return {
      path: to ? unquoted(to) : unquoted(names.slice(0, names.length >> 1)).slice("a/".length),
      fate: said("new file") ? "added" : said("deleted file") ? "removed" : undefined,
      renamedFrom: from && unquoted(from),
      lines: said("(?:GIT binary|Binary files)") ? undefined : linesOf(hunks),
    };
  });
  return diffs.sort((a, b) => (a.path < b.path ? -1 : 1));
}
