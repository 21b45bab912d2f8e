import { Parser } from "htmlparser2";
import type { Block, Document, DocumentFile } from "../document.ts";
import { decode } from "./decode.ts";
import { gridBlocks } from "./table.ts";

const UNSEEN = /^(script|style|template|noscript|svg|nav|select|button|iframe)$/;
const BLOCK =
  /^(p|div|h[1-6]|title|ul|ol|dl|pre|blockquote|section|article|main|aside|header|footer|figure|figcaption|caption|hr|form|details|summary|address)$/;
const LINE = /^(br|li|dt|dd)$/;
const CELL = /^t[dh]$/;
/** A table with a longer cell lays out a page, and its cells are read as paragraphs. */
const MAX_DATA_CELL_CHARS = 1000;
const MAX_COLSPAN = 100;
const CHARSET_WITHIN_BYTES = 1024;

/** Rows of cells, each with its blocks. */
type Table = Block[][][];

function flattened(table: Table): Block[] {
  const cells = table.map((row) => row.map((blocks) => blocks.map(({ text }) => text).join(" ")));
  return cells.flat().some((cell) => cell.length > MAX_DATA_CELL_CHARS) ? table.flat(2) : gridBlocks(cells);
}

export function htmlBlocks(html: string): Block[] {
  const blocks: Block[] = [];
  const tables: Table[] = [];
  const open: { unseen: boolean; level: number | undefined; pre: boolean; span: number }[] = [];
  let text = "";
  const target = (): Block[] => tables.at(-1)?.at(-1)?.at(-1) ?? blocks;
  const end = (): void => {
    const { level, pre } = open.at(-1) ?? {};
    const lines = pre ? [text] : text.split("\n").map((line) => line.replace(/ +/g, " ").trim());
    if (text.trim()) target().push({ text: lines.filter(Boolean).join("\n"), ...(level && { level }) });
    text = "";
  };
  const divide = (name: string): void => {
    if (BLOCK.test(name) || CELL.test(name) || name === "table") end();
    else if (LINE.test(name)) text += "\n";
  };
  new Parser({
    onopentag(name, attributes) {
      divide(name);
      const outer = open.at(-1);
      open.push({
        unseen: !!outer?.unseen || UNSEEN.test(name) || "hidden" in attributes,
        level: name === "title" ? 1 : Number(/^h([1-6])$/.exec(name)?.[1]) || outer?.level,
        pre: !!outer?.pre || name === "pre",
        span: Math.min(Number(attributes.colspan) || 1, MAX_COLSPAN),
      });
      if (name === "table") tables.push([]);
      const table = tables.at(-1);
      if (name === "tr" || (CELL.test(name) && table?.length === 0)) table?.push([]);
      if (CELL.test(name)) table?.at(-1)?.push([]);
    },
    ontext(chunk) {
      if (!open.at(-1)?.unseen) text += open.at(-1)?.pre ? chunk : chunk.replace(/\s+/g, " ");
    },
    onclosetag(name) {
      divide(name);
      const { span = 1 } = open.pop() ?? {};
      if (CELL.test(name)) for (let more = 1; more < span; more += 1) tables.at(-1)?.at(-1)?.push([]);
      if (name === "table") for (const block of flattened(tables.pop() ?? [])) target().push(block);
    },
  }).end(html);
  end();
  return blocks;
}

export function readHtml(file: DocumentFile): Document {
  const head = Buffer.from(file.bytes.subarray(0, CHARSET_WITHIN_BYTES)).toString("latin1");
  return { blocks: htmlBlocks(decode(file, /<meta[^>]+charset=["']?([\w-]+)/i.exec(head)?.[1])) };
}
