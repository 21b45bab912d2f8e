import type { Block, Document, DocumentFile } from "../document.ts";
import { decode } from "./decode.ts";
import { unwrap } from "./lines.ts";
import { tableBlocks } from "./table.ts";

/** A line of about an editor's width, which ends in mid-sentence, was wrapped. */
const WRAPPED = /^.{40,130}(?<![.!?。！？:;,{}])$|^.{60,130},$/u;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[\s|:-]+$/;

function paragraph(lines: string[]): Block[] {
  return lines.length > 0 ? [{ text: unwrap(lines, (at) => WRAPPED.test(lines[at] ?? "")) }] : [];
}

function markdownParagraph(lines: string[]): Block[] {
  const rule = lines.findIndex((line, at) => at > 0 && TABLE_RULE.test(line));
  if (rule < 0) return paragraph(lines);
  const rows = lines.slice(rule - 1).filter((_, at) => at !== 1);
  const cells = rows.map((row) => row.replace(/^\||\|$/g, "").split(/(?<!\\)\|/));
  return [...paragraph(lines.slice(0, rule - 1)), ...tableBlocks(cells)];
}

function markdownBlocks(text: string): Block[] {
  const groups: Block[][] = [];
  let lines: string[] = [];
  let fence: string | undefined;
  const end = (...after: Block[]): void => {
    groups.push(fence ? [{ text: lines.join("\n") }] : markdownParagraph(lines), after);
    lines = [];
  };
  for (const raw of text.replace(/^---\n([\s\S]{0,5000}?)\n---\n/, "$1\n\n").split("\n")) {
    const line = raw.trim();
    const mark = /^(```|~~~)[^`]*$/.exec(line)?.[1];
    const level = /^#{1,6}(?=\s)/.exec(line)?.[0].length;
    if (mark && (!fence || fence === mark)) {
      end();
      fence = fence ? undefined : mark;
    } else if (fence) lines.push(raw);
    else if (level) end({ text: line.slice(level).replace(/\s#+$/, ""), level });
    else if (lines.length === 1 && /^(===+|---+)$/.test(line))
      end({ text: lines.pop() ?? "", level: line.startsWith("=") ? 1 : 2 });
    else if (line === "" || /^(---+|\*\*\*+)$/.test(line)) end();
    else lines.push(line);
  }
  end();
  return groups.flat();
}

export function readText(file: DocumentFile, format: "text" | "markdown"): Document {
  const text = decode(file);
  if (format === "markdown") return { blocks: markdownBlocks(text) };
  return { blocks: text.split(/\n\s*\n/).flatMap((part) => paragraph(part.split("\n").map((line) => line.trim()))) };
}
