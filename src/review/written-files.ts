/** Finds the files in a model's answer: `=== FILE: path ===` sections, and fenced blocks. */

import type { TaskFile } from "../core/agent/content.ts";
import { FENCE, fenced, section, sectionName } from "../core/text/file-sections.ts";
import { mediaTypeOf } from "../core/text/media-types.ts";
import { type Block, nameBlocks } from "./block-names.ts";

function blocksIn(lines: readonly string[]): Block[] {
  const blocks: Block[] = [];
  let above = "";
  for (let at = 0; at < lines.length; ) {
    const line = lines[at] ?? "";
    const name = sectionName(line);
    if (name === undefined && !FENCE.test(line)) {
      above = line.trim() || above;
      at += 1;
      continue;
    }
    const { next, ...found } = name === undefined ? fenced(lines, at) : section(lines, at + 1);
    const inner = found.code.split("\n");
    // Models often put all of their sections into one fence.
    if (name === undefined && sectionName(inner[0] ?? "") !== undefined) blocks.push(...blocksIn(inner));
    else blocks.push({ info: "", ...found, above, name });
    [at, above] = [next, ""];
  }
  return blocks;
}

/** Of two files with one name, the later is kept. Names are as written: whoever stores a file checks its name. */
export function filesIn(answer: string): TaskFile[] {
  const files = new Map(nameBlocks(blocksIn(answer.split(/\r?\n/))));
  return [...files].map(([name, code]) => ({
    name,
    mediaType: mediaTypeOf(name),
    bytes: Buffer.from(code.trim() && `${code.trimEnd()}\n`),
  }));
}
