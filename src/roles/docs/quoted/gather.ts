/** The passages of which a report is made. */

import { questionOf } from "../../../documents/search/question.ts";
import type { Shelf } from "../../../documents/search/shelf.ts";
import { meantAmong } from "../../../documents/search/versions.ts";
import { itemsOf } from "../../wording/reports.ts";
import type { Desk } from "../desk.ts";
import { titledBy } from "../meant.ts";
import { type Judged, judge } from "./judge.ts";

/** No passage is about "sales, legal and design", so each item is looked up alone. One that titles a file gets that file. */
export async function answersByItem(
  desk: Desk,
  shelf: Shelf,
  subject: string,
  signal: AbortSignal,
): Promise<Judged[][]> {
  const items = itemsOf(subject);
  const answers: Judged[][] = [];
  for (const item of items.length > 1 ? items : [subject]) {
    const titled = titledBy(shelf, item);
    const ranking = await desk.search(shelf, questionOf(item), titled ? [titled] : [], signal);
    const judged = ranking.hits
      .filter(({ file }) => meantAmong(shelf.versionsOf(file), item) === file)
      .map((hit) => judge(hit, ranking, { isMeant: hit.file === titled, isSubject: false }));
    answers.push(judged.filter(({ isAnswer }) => isAnswer));
  }
  return answers;
}
