import { TeamError } from "../core/errors.ts";

/** Where in its file a piece of text stands. Each is counted from 1, and set only by formats that have it. */
export type Place = { page?: number; slide?: number; sheet?: string; row?: number };

/** A paragraph, a list or a table's row. A line break inside it is one that its author made. */
export interface Block extends Place {
  text: string;
  /** Set on a heading, from 1 for the highest. */
  level?: number;
}

export interface Document {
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
}

/** `cause` continues "NAME cannot be read:". */
export function unreadable(cause: string, hint: string): TeamError {
  return new TeamError("document_unreadable", cause, { hint });
}

export function locked(): TeamError {
  return unreadable("it is locked with a password", "Save a copy without the password.");
}
