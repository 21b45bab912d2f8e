import { Parser } from "htmlparser2";
import { type Document, type DocumentFile, unreadable } from "../document.ts";
import { decode } from "./decode.ts";
import { outlined, type Ranked, rankOf } from "./headings.ts";
import { type MergedCell, nestedTableBlocks } from "./merged-table.ts";
import { numeral } from "./numerals.ts";

const UNSEEN = /^(script|style|template|noscript|svg|nav|select|button|iframe)$/;
const BLOCK =
  /^(p|div|h[1-6]|title|ul|ol|dl|pre|blockquote|section|article|main|aside|header|footer|figure|figcaption|caption|hr|form|details|summary|address|table|t[dh])$/;
const LINE = /^(br|li|dt|dd)$/;
const NUMERALS: Record<string, string> = { a: "lowerLetter", A: "upperLetter", i: "lowerRoman", I: "upperRoman" };
const CHARSET_WITHIN_BYTES = 4096;
const MAX_DEPTH = 2000;

type Cell = Omit<MergedCell, "text"> & { blocks: Ranked[]; plain?: boolean };

/** What holds for the text inside an element. */
interface Scope {
  blocks: Ranked[];
  unseen?: boolean;
  level?: number;
  pre?: boolean;
  bold?: boolean;
  head?: boolean;
  raised?: boolean;
  list?: { next: number; format: string | undefined } | undefined;
  rows?: Cell[][];
  cell?: Cell;
}

/** What an element changes. A table's rows and cells are entered in their table as they open. */
function scopeOf(name: string, attributes: Record<string, string>, { rows, head }: Scope): Partial<Scope> {
  if (/^h[1-6]$/.test(name)) return { level: Number(name[1]) };
  if (name === "b" || name === "strong") return { bold: true };
  if (name === "pre") return { pre: true };
  if (name === "ul") return { list: undefined };
  if (name === "ol") return { list: { next: Number(attributes.start) || 1, format: NUMERALS[attributes.type ?? ""] } };
  if (name === "table") return { rows: [], head: false };
  if (name === "thead") return { head: true };
  if (name === "tr") rows?.push([]);
  if (!rows || !/^t[dh]$/.test(name)) return {};
  const { colspan, rowspan } = attributes;
  const spans = { columns: Number(colspan), rows: rowspan === "0" ? Infinity : Number(rowspan) };
  const cell: Cell = { blocks: [], ...spans, header: name === "th" || head };
  if (rows.length === 0) rows.push([]);
  rows.at(-1)?.push(cell);
  return { cell, blocks: cell.blocks };
}

/** The blocks of a page, and what its `<title>` says. */
export function htmlBlocks(html: string): { blocks: Ranked[]; title: string } {
  const root: Scope = { blocks: [] };
  const titles: Ranked[] = [];
  const outer: Scope[] = [];
  let scope = root;
  let [text, number, plain, afterDigit] = ["", "", false, false];
  const end = (): void => {
    const { level, pre, blocks } = scope;
    const lines = pre ? [text] : text.split("\n").map((line) => line.replace(/ +/g, " ").trim());
    const whole = lines.filter(Boolean).join("\n");
    const rank = pre || scope.list || level ? undefined : rankOf(whole, { scale: 1, bold: !plain });
    if (whole.trim()) blocks.push({ text: whole, ...(level && { level }), rank });
    [text, plain, afterDigit] = ["", false, false];
  };
  const divide = (name: string): void => {
    if (BLOCK.test(name)) end();
    else if (LINE.test(name)) text += "\n";
  };
  new Parser({
    onopentag(name, attributes) {
      if (outer.push(scope) > MAX_DEPTH)
        throw unreadable(`its elements are nested over ${MAX_DEPTH} deep`, "Close its tags, or print it as a PDF.");
      divide(name);
      const isHidden = UNSEEN.test(name) || "hidden" in attributes || /display:\s*none/i.test(attributes.style ?? "");
      scope = { ...scope, ...scopeOf(name, attributes, scope), ...(isHidden && { unseen: true }) };
      if (name === "title") scope.blocks = titles;
      if (name === "sup") scope.raised = true;
      if (name !== "li" || !scope.list || scope.unseen) return;
      const value = Number(attributes.value) || scope.list.next;
      number = `${numeral(value, scope.list.format)}. `;
      scope.list.next = value + 1;
    },
    ontext(chunk) {
      if (scope.unseen) return;
      // A footnote's number must not become a further digit.
      if (scope.raised && afterDigit && /^\d/.test(chunk)) text += "^";
      afterDigit = /\d/.test(chunk.slice(-1));
      if (chunk.trim()) {
        [text, number] = [text + number, ""];
        plain ||= !scope.bold;
        if (scope.cell && !scope.bold) scope.cell.plain = true;
      }
      text += scope.pre ? chunk : chunk.replace(/\s+/g, " ");
    },
    onclosetag(name) {
      divide(name);
      const { rows = [], cell } = scope;
      scope = outer.pop() ?? root;
      if (name === "li") number = "";
      if (name === "td" && cell) cell.header ||= !cell.plain && cell.blocks.length > 0;
      if (name === "table") for (const block of nestedTableBlocks(rows)) scope.blocks.push(block);
    },
  }).end(html);
  end();
  return { blocks: root.blocks, title: titles[0]?.text ?? "" };
}

export function readHtml(file: DocumentFile): Document {
  const head = Buffer.from(file.bytes.subarray(0, CHARSET_WITHIN_BYTES)).toString("latin1");
  const { blocks, title } = htmlBlocks(decode(file, /<meta[^>]+charset=["']?([\w-]+)/i.exec(head)?.[1]));
  return outlined(blocks, title);
}
