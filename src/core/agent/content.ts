import type { Json, JsonObject } from "../json.ts";

export interface TaskFile {
  name: string;
  mediaType: string;
  bytes?: Uint8Array;
  url?: string;
}

/** A file that the runtime hands over. One of an earlier turn has no `bytes`, and can be passed on as it is. */
export interface ReadableFile extends TaskFile {
  read(): Promise<Uint8Array>;
}

export interface Content<File = TaskFile> {
  text: string;
  data?: Json;
  files?: File[];
}

/** What an answer rests on. `none` means that nothing was found. */
export type Basis = (typeof BASES)[number];
export const BASES = ["documents", "web", "model", "mixed", "none"] as const;

export type Source = {
  file?: string;
  /** The digest of `file` as it was read, which tells it from a namesake and from a later version. */
  sha256?: string;
  /** The attachment of the e-mail `file`, to which the page or sheet then belongs. */
  attachment?: string;
  /** Counted from 1, and only for formats that have pages. */
  page?: number;
  slide?: number;
  sheet?: string;
  row?: number;
  url?: string;
  title?: string;
  quote?: string;
  /** The quote was recognised in a picture, so it may hold misreadings. */
  ocr?: boolean;
  /** The SQL that computed the answer. */
  query?: string;
};

export type Verdict = {
  reviewer: string;
  /** The agent whose work it judges. */
  worker?: string;
  outcome: "passed" | "rejected" | "unchecked";
  verified: boolean;
  checks: JsonObject[];
  round?: number;
  /** For work in a repository: the commit that it was applied to, and the tree that came of it. */
  change?: { base: string; tree: string };
  /** The signed form, from which every other field can be checked again. */
  jws?: string;
};

export type ReviewState = Verdict["outcome"] | "none";

export interface Reply<File = TaskFile> extends Content<File> {
  basis?: Basis;
  sources?: Source[];
  /** Answers a blocking send with a bare A2A message in place of a task. */
  direct?: boolean;
  /** Travels to the caller beside the answer, and is not shown to people. */
  attached?: JsonObject;
  /** Set by the runtime; whatever an agent puts here is discarded. */
  verdicts?: Verdict[];
  /** Set by the runtime; whatever an agent puts here is discarded. */
  review?: ReviewState;
}

export interface Turn {
  input: Content<ReadableFile>;
  reply?: Reply<ReadableFile>;
}

export function toContent(input: string | Content): Content {
  return typeof input === "string" ? { text: input } : input;
}

/** Where a source points, in a few words: `hr/leave.pdf, p. 3`. */
export function sourceLabel({ file, attachment, page, slide, sheet, row, url, title, ocr }: Source): string {
  const place = [page && `p. ${page}`, slide && `slide ${slide}`, sheet, row && `row ${row}`];
  return [file ?? title, attachment, ...place, url].filter(Boolean).join(", ") + (ocr ? " (OCR)" : "");
}
