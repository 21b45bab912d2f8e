import MarkdownIt from "markdown-it";
import type { Block } from "../document.ts";
import { gridBlocks } from "./table.ts";
import { textBlocks } from "./text.ts";

const FRONT_MATTER = /^---\n([\s\S]{0,5000}?)\n---\n/;

// Passages are quoted as they are written, so only the blocks are parsed.
const parser = new MarkdownIt().disable("inline");

/** Headings, code and tables are taken from the parser. What lies between them, lists included, is plain text. */
export function markdownBlocks(markdown: string): Block[] {
  const source = markdown.replace(FRONT_MATTER, "$1\n\n");
  const lines = source.split("\n");
  const tokens = parser.parse(source, {});
  const groups: Block[][] = [];
  let read = 0;
  const rows: string[][] = [];
  const take = ([start, end]: [number, number], blocks: Block[]): void => {
    groups.push(textBlocks(lines.slice(read, start).join("\n")), blocks);
    read = end;
  };
  for (const [at, { type, tag, map, content }] of tokens.entries()) {
    const inner = tokens[at + 1]?.content ?? "";
    if (type === "tr_open") rows.push([]);
    else if (type === "th_open" || type === "td_open") rows.at(-1)?.push(inner);
    else if (type === "table_close") groups.push(gridBlocks(rows.splice(0)));
    else if (!map) continue;
    else if (type === "table_open" || type === "hr") take(map, []);
    else if (type === "fence") take(map, [{ text: content }]);
    // Several lines above a rule are a heading by the standard, but are meant as a paragraph.
    else if (type === "heading_open" && !inner.includes("\n")) take(map, [{ text: inner, level: Number(tag[1]) }]);
  }
  take([lines.length, lines.length], []);
  return groups.flat();
}
