import type { Block } from "../document.ts";
import { unwrap } from "./wrapping.ts";

/** A line of about an editor's width, which ends in mid-sentence, was wrapped. */
const WRAPPED = /^.{40,130}(?<![.!?。！？:;,{}])$|^.{60,130},$/u;

export function textBlocks(text: string): Block[] {
  return text.split(/\n\s*\n/).map((paragraph) => {
    const lines = paragraph.split("\n").map((line) => line.trim());
    return { text: unwrap(lines, (at) => WRAPPED.test(lines[at] ?? "")) };
  });
}
