/** Markdown as a Word file. */

import {
  BorderStyle,
  Document,
  Footer,
  type IParagraphOptions,
  Packer,
  PageNumber,
  Paragraph,
  type Table,
  TextRun,
} from "docx";
import MarkdownIt, { type Token } from "markdown-it";
import { languageOf } from "../../../core/text/language.ts";
import { Lists, type Marker } from "./lists.ts";
import { runsOf, xmlSafe } from "./runs.ts";
import { INDENT, LINE_COLOR, PAGE, stylesFor } from "./styles.ts";
import { tableOf } from "./table.ts";

// HTML stays text, and so does a line such as "[1]: page 3", which would otherwise define a link and vanish.
const parser = new MarkdownIt({ html: false }).disable("reference");

/** A Korean date at the start of a line, "2026. 3. 2.", would be three lists, one inside the other. */
const DATE = /^([ >*-]*\d{4}\.) (?=\d{1,2}\.)/gm;

const RULE = { border: { bottom: { style: BorderStyle.SINGLE, size: 6, color: LINE_COLOR } } };

function blocksOf(tokens: readonly Token[], lists: Lists): (Paragraph | Table)[] {
  const blocks: (Paragraph | Table)[] = [];
  let quotes = 0;
  /** For the first paragraph of the item that has just begun. */
  let marker: Marker | undefined;
  let table: Token[] | undefined;

  function add({ children = [], ...options }: IParagraphOptions): void {
    const depth = lists.depth + quotes;
    const written = marker && "text" in marker ? [new TextRun(marker)] : [];
    const place = marker && "numbering" in marker ? marker : depth > 0 && { indent: { left: INDENT * depth } };
    blocks.push(new Paragraph({ ...place, ...options, children: [...written, ...children] }));
    marker = undefined;
  }

  for (const [at, token] of tokens.entries()) {
    const { type, content, info, nesting } = token;
    // An item that starts with anything but a paragraph still shows its number.
    if (marker && !["paragraph_open", "heading_open", "inline"].includes(type)) add({});
    if (type === "table_open") table = [];
    else if (type === "table_close") {
      blocks.push(tableOf(table ?? []), new Paragraph({ style: "TableText" }));
      table = undefined;
    } else if (table) table.push(token);
    else if (type.endsWith("_list_open")) lists.open();
    else if (type.endsWith("_list_close")) lists.close();
    else if (type === "list_item_open") marker = lists.item(info ? Number(info) : undefined);
    else if (type.startsWith("blockquote")) quotes += nesting;
    else if (type === "hr") add(RULE);
    else if (type === "fence" || type === "code_block") {
      const lines = xmlSafe(content).trimEnd().replaceAll("\t", "    ").split("\n");
      add({ style: "Code", children: lines.map((text, line) => new TextRun({ text, break: line && 1 })) });
    } else if (type === "inline") {
      const level = /^h(\d)$/.exec(tokens[at - 1]?.tag ?? "")?.[1];
      const style = level ? `Heading${level}` : quotes > 0 ? "Quote" : undefined;
      add({ style, children: runsOf(token.children ?? []) });
    }
  }
  return blocks;
}

/** Gives the file in base64. */
export function renderDocx(markdown: string): Promise<string> {
  const text = markdown.normalize().replace(DATE, "$1\u00A0");
  const lists = new Lists();
  const children = blocksOf(parser.parse(text, {}), lists);
  const page = new Paragraph({
    alignment: "center",
    children: [new TextRun({ children: [PageNumber.CURRENT], size: 18 })],
  });
  const title = xmlSafe(/^# +(.+)/m.exec(text)?.[1] ?? "");
  return Packer.toBase64String(
    new Document({
      title,
      creator: "a2a-team",
      lastModifiedBy: "a2a-team",
      // An English report may quote Korean, so the title decides.
      styles: stylesFor(languageOf(title || text)),
      numbering: lists.options,
      sections: [{ properties: { page: PAGE }, footers: { default: new Footer({ children: [page] }) }, children }],
    }),
  );
}
