import type { Passage } from "../passages.ts";

/** Whose documents: the folder's, a conversation's or a person's. Letters and digits only. */
export type Scope = string;

export const SHARED: Scope = "";

/** What a document is, as a whole. An unreadable one has none of it. */
export interface Profile {
  title?: string | undefined;
  /** The day on which it was sent or takes effect, as YYYY-MM-DD or a first part of that. */
  date?: string | undefined;
  /** The terms of its opening. */
  opening?: string;
  /** The names in its opening, such as those of a contract's parties. */
  about?: string;
  sections?: number;
  /** How often its headings change. */
  headings?: number;
  chars?: number;
  /** It has rows that SQL can read. */
  isSheet?: boolean;
  mediaType?: string | undefined;
}

export interface Entry {
  id: number;
  scope: Scope;
  name: string;
  /** Changes whenever a folder's file may have. An attachment has the id of the task that brought it. */
  stamp: string;
  digest: string;
  /** The way in which it was read. */
  reading: string;
  /** Why the file, or a part of it, is not in the index. */
  problem: string | null;
  passages: number;
  writtenAt: number;
  profile: Profile;
}

export interface NewPassage extends Passage {
  /** Its id within the document. */
  position: number;
  /** Names the text's vector, which thereby outlives a rename, and an edit elsewhere in the file. */
  key: string;
  /** Separated by spaces, each as `scoped` gives it. */
  terms: string;
}

export interface StoredPassage extends Passage {
  id: number;
}

/** Each scope has its own terms, so one person's files can neither match nor reweigh another's question. */
export function scoped(scope: Scope, term: string): string {
  return scope === SHARED ? term : `${scope}_${term}`;
}
