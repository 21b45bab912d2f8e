/** A passage's id holds its document and section, so a term's list of ids says where the term is with no further read. */

export const PASSAGES_OF_A_SECTION = 32;
export const SECTIONS_OF_A_DOCUMENT: number = 2 ** 19;
export const IDS_OF_A_DOCUMENT: number = PASSAGES_OF_A_SECTION * SECTIONS_OF_A_DOCUMENT;

/** The first and the last id. */
export type IdRange = [number, number];

export function documentOf(id: number): number {
  return Math.floor(id / IDS_OF_A_DOCUMENT);
}

/** A section is known by the id of its first passage. */
export function sectionOf(id: number): number {
  return id - (id % PASSAGES_OF_A_SECTION);
}

/** Counted from 1 within its document. */
export function sectionNumberOf(id: number): number {
  return Math.floor((id % IDS_OF_A_DOCUMENT) / PASSAGES_OF_A_SECTION) + 1;
}

export function sectionAt(document: number, number: number): number {
  return document * IDS_OF_A_DOCUMENT + (number - 1) * PASSAGES_OF_A_SECTION;
}

export function idsOfDocument(document: number): IdRange {
  return [document * IDS_OF_A_DOCUMENT, (document + 1) * IDS_OF_A_DOCUMENT - 1];
}
