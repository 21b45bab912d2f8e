/** The passages of which a report is made. */

import { questionOf } from "../../../documents/search/question.ts";
import type { Found } from "../../../documents/search/search.ts";
import type { Held, Shelf } from "../../../documents/search/shelf.ts";
import { itemsOf } from "../../wording/reports.ts";
import type { Desk } from "../desk.ts";
import { numbersFrom, sectionsIn, titledBy } from "../meant.ts";
import { judge, type Quotation, quotationOf } from "./judge.ts";

/** For each item of a subject. */
export const MAX_GATHERED = 12;

/** One more than are quoted, so that it shows when some are left. */
async function firstPassages(desk: Desk, shelf: Shelf, file: Held): Promise<Found[]> {
  const sections = await sectionsIn(desk, shelf, file, numbersFrom(1, MAX_GATHERED + 1));
  return sections.flatMap(({ passages }) => passages).slice(0, MAX_GATHERED + 1);
}

/** No passage is about "sales, legal and design", so each item is looked up alone. One that titles a file gets that file too. */
export async function answersByItem(
  desk: Desk,
  shelf: Shelf,
  subject: string,
  signal: AbortSignal,
): Promise<Quotation[][]> {
  const items = itemsOf(subject);
  const answers: Quotation[][] = [];
  for (const item of items.length > 1 ? items : [subject]) {
    const ranking = await desk.search(shelf, questionOf(item), [], signal);
    const judged = ranking.hits
      .filter(({ file }) => shelf.isMeantVersion(file, item))
      .map((hit) => judge(hit, ranking));
    const titled = titledBy(shelf, item);
    const own = titled ? await firstPassages(desk, shelf, titled) : [];
    answers.push(
      own.map((passage) => quotationOf(passage, ranking)),
      judged.filter(({ isAnswer }) => isAnswer),
    );
  }
  return answers;
}
