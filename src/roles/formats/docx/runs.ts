/** Markdown's inline tokens as Word's runs. */

import { ExternalHyperlink, type ParagraphChild, TextRun } from "docx";
import type { Token } from "markdown-it";

/** Word refuses a file that holds a character which XML does not allow. */
const NOT_XML = /[^\t\n\x20-\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu;

export function xmlSafe(text: string): string {
  return text.replace(NOT_XML, " ");
}

/** In "5*3*2" the stars are no emphasis. */
function isInsideWord(before: Token | undefined, { markup }: Token): boolean {
  return markup.startsWith("*") && before?.type === "text" && /[A-Za-z0-9]$/.test(before.content);
}

/** A picture is given by its description and never fetched, and only a web or mail address becomes a link. */
export function runsOf(tokens: readonly Token[], isBold = false): ParagraphChild[] {
  const runs: ParagraphChild[] = [];
  /** The spans that are open. One whose marks are shown as text has no tag. */
  const open: { tag: string | undefined; href: string; start: number }[] = [];
  const within = (tag: string): true | undefined => open.some((span) => span.tag === tag) || undefined;
  const write = (text: string, style = within("a") && "Hyperlink"): void => {
    const look = { bold: isBold || within("strong"), italics: within("em"), strike: within("s"), style };
    runs.push(new TextRun({ text: xmlSafe(text), ...look }));
  };
  for (const [at, token] of tokens.entries()) {
    const { type, tag, nesting, content, markup } = token;
    if (nesting === 1) {
      const href = String(token.attrGet("href") ?? "");
      const isPlain = tag === "a" ? !/^(https?|mailto):/i.test(href) : isInsideWord(tokens[at - 1], token);
      if (isPlain && tag !== "a") write(markup);
      open.push({ tag: isPlain ? undefined : tag, href, start: runs.length });
    } else if (nesting === -1) {
      const span = open.pop();
      if (span?.tag === "a") runs.push(new ExternalHyperlink({ link: span.href, children: runs.splice(span.start) }));
      else if (!span?.tag && tag !== "a") write(markup);
    } else if (type.endsWith("break")) runs.push(new TextRun({ break: 1 }));
    else if (type === "code_inline") write(content, "InlineCode");
    else if (content) write(content);
  }
  return runs;
}
