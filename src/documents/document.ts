import { TeamError } from "../core/errors.ts";

/** Where in its file a piece of text stands. Numbers count from 1, and are set only by formats that have them. */
export type Place = {
  page?: number;
  slide?: number;
  sheet?: string;
  row?: number;
  /** The name of the e-mail's attachment that holds it. */
  attachment?: string;
  /** It was recognised in a picture, and may hold misread characters. */
  ocr?: true;
};

/** A paragraph, a list or a table's row. A line break inside it is one that its author made. */
export interface Block extends Place {
  text: string;
  /** Set on a heading, from 1 for the highest. */
  level?: number;
  /** Set on a table's row by `tableBlocks`. All rows share the one line that names the columns. */
  header?: string | undefined;
}

export interface Document {
  /** What the file calls itself on its first page, or else in its properties. */
  title?: string;
  /** The day on which an e-mail was sent, as YYYY-MM-DD. */
  date?: string;
  /** In reading order. */
  blocks: Block[];
  /** What was left out of a file that could otherwise be read. */
  omitted?: string;
}

export interface DocumentFile {
  name: string;
  bytes: Uint8Array;
  /** Decides the format where the name does not, and may give the charset of a text. */
  mediaType?: string | undefined;
  /** The languages in which to recognise scans and pictures, by Tesseract's names. */
  ocr?: readonly string[] | undefined;
}

/** `cause` continues "NAME cannot be read:". */
export function unreadable(cause: string, hint: string): TeamError {
  return new TeamError("document_unreadable", cause, { hint });
}

export function locked(): TeamError {
  return unreadable("it is locked with a password", "Save a copy without the password.");
}

export const OCR_HINT = "Set ocr: [eng] on the agent, with the languages of the text.";

export function nothingRecognised(): TeamError {
  return unreadable("OCR found no text in it", "Check that it is upright and sharp, and that ocr lists its language.");
}

const MAX_NAMED_LOSSES = 10;

export function listOf(items: readonly (string | number)[], max: number): string {
  return items.slice(0, max).join(", ") + (items.length > max ? " and more" : "");
}

/** `lost` holds phrases such as "a chart on slide 2". */
export function omissionOf(lost: Set<string>): { omitted?: string } {
  const list = listOf([...lost], MAX_NAMED_LOSSES);
  return list ? { omitted: `${list} could not be read. Add what matters there as text or as a table.` } : {};
}
