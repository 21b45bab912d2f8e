/** Finds the files in a model's answer: `=== FILE: path ===` sections, and fenced blocks. */

import type { TaskFile } from "../core/agent/content.ts";
import { mediaTypeOf } from "../core/text/media-types.ts";
import { type Block, named } from "./block-names.ts";

const SECTION = /^[\s#*]{0,8}={3,} ?FILE ?:(.{1,900}?)={3,}[\s*]*$/i;
const SECTION_END = /^\s*={3,} ?END\b.{0,900}$/i;
const FENCE = /^( {0,8})(`{3,}|~{3,})([^`]*)$/;

/** Reads the block that opens at `start`. A fence that names a language opens an inner block, as in a README. */
function fenced(lines: readonly string[], start: number): { info: string; code: string; next: number } {
  const [, indent = "", marks = "", info = ""] = FENCE.exec(lines[start] ?? "") ?? [];
  let end = start + 1;
  for (let depth = 0; end < lines.length; end += 1) {
    const [, deeper = "", closing = "", rest = ""] = FENCE.exec(lines[end] ?? "") ?? [];
    if (!closing.startsWith(marks) || deeper.length > indent.length + 3) continue;
    depth += rest.trim() ? 1 : -1;
    if (depth < 0) break;
  }
  const body = lines.slice(start + 1, end).map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line));
  return { info: info.trim(), code: body.join("\n"), next: end + 1 };
}

/** A section's content is its fenced block if it starts with one, and else every line up to the next marker. */
function section(lines: readonly string[], start: number): { code: string; next: number } {
  let first = start;
  while (lines[first]?.trim() === "") first += 1;
  if (FENCE.test(lines[first] ?? "")) return fenced(lines, first);
  let end = first;
  while (end < lines.length && ![SECTION, SECTION_END].some((marker) => marker.test(lines[end] ?? ""))) end += 1;
  return { code: lines.slice(first, end).join("\n"), next: end };
}

function blocksIn(lines: readonly string[]): Block[] {
  const blocks: Block[] = [];
  let above = "";
  for (let at = 0; at < lines.length; ) {
    const line = lines[at] ?? "";
    const name = SECTION.exec(line)?.[1]?.replace(/[`"'*]/g, "");
    if (name === undefined && !FENCE.test(line)) {
      above = line.trim() || above;
      at += 1;
      continue;
    }
    const { next, ...found } = name === undefined ? fenced(lines, at) : section(lines, at + 1);
    const inner = found.code.split("\n");
    // Models often put all of their sections into one fence.
    if (name === undefined && SECTION.test(inner[0] ?? "")) blocks.push(...blocksIn(inner));
    else blocks.push({ info: "", ...found, above, name: name?.trim() });
    [at, above] = [next, ""];
  }
  return blocks;
}

/** Of two files with one name, the later is kept. Names are as written: whoever stores a file checks its name. */
export function filesIn(answer: string): TaskFile[] {
  const files = new Map(named(blocksIn(answer.split(/\r?\n/))));
  return [...files].map(([name, code]) => ({
    name,
    mediaType: mediaTypeOf(name),
    bytes: Buffer.from(code.trim() && `${code.trimEnd()}\n`),
  }));
}
