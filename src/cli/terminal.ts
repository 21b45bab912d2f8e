/** All output passes through here, so that no agent's text can steer the terminal. */

import { styleText } from "node:util";
import type { ErrorInfo } from "../core/errors.ts";

type Style = Parameters<typeof styleText>[0];

/** Text in which every escape sequence is our own. */
export interface Styled {
  readonly styled: string;
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the characters to remove
const CONTROLS = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g;

export function printable(text: string | Styled): string {
  return typeof text === "string" ? text.replace(CONTROLS, "") : text.styled;
}

export function paint(style: Style, text: string, stream: NodeJS.WriteStream = process.stdout): Styled {
  const plain = printable(text);
  return { styled: stream.isTTY && stream.hasColors() ? styleText(style, plain, { validateStream: false }) : plain };
}

export function joined(...pieces: (string | Styled)[]): Styled {
  return { styled: pieces.map(printable).join("") };
}

/** A result, on standard output. */
export function print(...pieces: (string | Styled)[]): void {
  process.stdout.write(`${joined(...pieces).styled}\n`);
}

/** Progress and trouble, on standard error. */
export function tell(...pieces: (string | Styled)[]): void {
  process.stderr.write(`${joined(...pieces).styled}\n`);
}

/** JSON in which control characters are escaped rather than dropped, so that it stays exact. */
export function printJson(value: unknown, indent?: number): void {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  print(JSON.stringify(value, undefined, indent).replace(CONTROLS, escaped));
}

export function warn(text: string): void {
  tell(paint("yellow", "warning: ", process.stderr), text);
}

export function errorText({ code, message, hint }: ErrorInfo, stream: NodeJS.WriteStream): Styled {
  const separator = message.includes("\n") ? "\n" : " ";
  return joined(paint("red", `error (${code}):`, stream), separator, message, hint ? `\n${hint}` : "");
}

/** How many cells the text takes: two for Hangul, Chinese and the like. */
export function widthOf(text: string): number {
  const wide = text.match(
    /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff00-\uff60\p{Emoji_Presentation}]/gu,
  );
  return [...text].length + (wide?.length ?? 0);
}

export function printTable(header: readonly string[], rows: readonly (readonly string[])[]): void {
  const widths = header.map((_, column) =>
    [header, ...rows].reduce((most, row) => Math.max(most, widthOf(row[column] ?? "")), 0),
  );
  const line = (row: readonly string[]): string =>
    row
      .map((cell, column) => cell + " ".repeat((widths[column] ?? 0) - widthOf(cell)))
      .join("  ")
      .trimEnd();
  print(paint("bold", line(header)));
  for (const row of rows) print(line(row));
}

export function oneLine(text: string, maxChars: number): string {
  const characters = [...text.replace(/\s+/g, " ").trim()];
  return characters.length > maxChars ? `${characters.slice(0, maxChars - 1).join("")}…` : characters.join("");
}
