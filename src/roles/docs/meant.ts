/** The files that a message is about as a whole. */

import { SHARED } from "../../documents/index/entry.ts";
import { sectionAt } from "../../documents/index/ids.ts";
import { questionOf } from "../../documents/search/question.ts";
import { withFiles } from "../../documents/search/search.ts";
import { asSections, type Section } from "../../documents/search/sections.ts";
import type { Held, Shelf } from "../../documents/search/shelf.ts";
import { meantAmong } from "../../documents/search/versions.ts";
import { subjectTerms } from "../wording/documents.ts";
import type { Desk } from "./desk.ts";

/** The file whose name or title holds all that `subject` says, as Employee Handbook.docx does for "the handbook". */
export function titledBy(shelf: Shelf, subject: string): Held | undefined {
  const { spelling } = questionOf(subject);
  const asked = subjectTerms(subject, spelling);
  const holds = ({ terms }: Held): boolean => asked.every((term) => terms.name.has(term) || terms.title.has(term));
  const [file, ...others] = asked.length > 0 ? shelf.files.filter(holds) : [];
  if (!file) return undefined;
  const versions = shelf.versionsOf(file);
  const own = file.scope !== SHARED && others.every(({ scope }) => scope !== file.scope);
  return own || others.every((other) => versions.includes(other))
    ? meantAmong(versions.filter(holds), subject)
    : undefined;
}

/** The files that a request for a summary means, if it means files and not a subject. */
export function summarised(desk: Desk, shelf: Shelf, subject: string, attached: Held[]): Held[] {
  const named = desk.namedOn(shelf);
  if (named.length > 0) return named;
  if (subject !== "") return [titledBy(shelf, subject)].filter((file) => file !== undefined);
  if (attached.length > 0) return attached;
  const choices = [desk.attachmentsOn(shelf), desk.earlierOn(shelf).files, shelf.files.length === 1 ? shelf.files : []];
  return choices.flat().slice(0, 1);
}

/** A file's sections of these numbers, counted from 1. */
export async function sectionsIn(
  { library }: Desk,
  shelf: Shelf,
  file: Held,
  numbers: readonly number[],
): Promise<Section[]> {
  const ids = numbers
    .filter((number) => number <= (file.profile.sections ?? 0))
    .map((number) => sectionAt(file.id, number));
  return asSections(withFiles(shelf, await library.index.passagesAt(ids, true)));
}

export function numbersFrom(first: number, count: number): number[] {
  return Array.from({ length: count }, (_, at) => first + at);
}
