import MarkdownIt from "markdown-it";
import type { Block, Document, DocumentFile } from "../document.ts";
import { decode } from "./decode.ts";
import { outlined, type Ranked, rankOf } from "./headings.ts";
import { htmlBlocks } from "./html.ts";
import { wholeTable } from "./merged-table.ts";
import { textBlocks } from "./text.ts";

const FRONT_MATTER = /^--- *\n([\s\S]{0,5000}?)\n--- *\n/;
const BOLD = /^(\*\*|__)([^*_\n]{1,200})\1$/;

// Passages are quoted as they are written, so only the blocks are parsed.
const parser = new MarkdownIt().disable("inline");

const unmarked = (text: string): string => text.replace(BOLD, "$2");

/** Markdown cannot merge cells, so such tables are written in HTML. */
function proseBlocks(text: string): Ranked[] {
  return text.split(/(?=^<table[\s>])|(?<=<\/table>)$/im).flatMap((part): Ranked[] => {
    if (/^<table[\s>]/i.test(part)) return htmlBlocks(part).blocks;
    return textBlocks(part).map((block) => {
      const rank = BOLD.test(block.text) ? rankOf(unmarked(block.text), { scale: 1, bold: true }) : undefined;
      return rank === undefined ? block : { text: unmarked(block.text), rank };
    });
  });
}

/** Headings, code and tables are taken from the parser. What lies between them, lists included, is plain text. */
export function readMarkdown(file: DocumentFile): Document {
  const markdown = decode(file);
  const [front = "", properties = ""] = FRONT_MATTER.exec(markdown) ?? [];
  const source = markdown.slice(front.length);
  const lines = source.split("\n");
  const tokens = parser.parse(source, {});
  const groups: Ranked[][] = [[{ text: properties }]];
  let read = 0;
  const rows: string[][] = [];
  const take = ([start, end]: [number, number], blocks: Block[]): void => {
    groups.push(proseBlocks(lines.slice(read, start).join("\n")), blocks);
    read = end;
  };
  for (const [at, { type, tag, map, content }] of tokens.entries()) {
    const inner = unmarked(tokens[at + 1]?.content ?? "");
    if (type === "tr_open") rows.push([]);
    else if (type === "th_open" || type === "td_open") rows.at(-1)?.push(inner);
    else if (type === "table_close") groups.push(wholeTable({ columns: rows.shift() ?? [], rows: rows.splice(0) }));
    else if (!map) continue;
    else if (type === "table_open" || type === "hr") take(map, []);
    else if (type === "fence") take(map, [{ text: content }]);
    // Several lines above a rule are a heading by the standard, but are meant as a paragraph.
    else if (type === "heading_open" && !inner.includes("\n")) take(map, [{ text: inner, level: Number(tag[1]) }]);
  }
  take([lines.length, lines.length], []);
  const document = outlined(groups.flat().filter(({ text }) => text));
  const title = /^title: *["']?(.*[^"'\s])/m.exec(properties)?.[1];
  return title ? { ...document, title } : document;
}
