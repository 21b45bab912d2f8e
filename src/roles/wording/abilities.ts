/**
 * Which ability a request asks for in so many words. Cards cannot decide this, since file, report and internet are
 * also what company rules are about.
 */

import type { Ability } from "../peers/abilities.ts";
import { isAboutFolder } from "./files.ts";
import { ordersReport, partsOf } from "./reports.ts";
import { HEAD_CHARS } from "./sentences.ts";
import { suggestsWebSearch } from "./web.ts";

/** A report comes first, since it may be about a search or a file. */
export const ASKED_BY_NAME = ["report", "web-search", "files"] as const;

const ASKS_FOR = { report: ordersReport, "web-search": suggestsWebSearch, files: isAboutFolder };

export function abilitiesAskedFor(request: string, hasFiles: boolean): Ability[] {
  const { head } = partsOf(request.trim().slice(0, HEAD_CHARS).normalize());
  return ASKED_BY_NAME.filter((ability) => ASKS_FOR[ability](head, hasFiles));
}
