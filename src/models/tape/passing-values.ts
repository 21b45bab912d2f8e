/** What differs between two runs of one case though nothing has changed: ids, timings and today's date. */

import { literal } from "../../core/text/patterns.ts";

const MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}";
const WEEKDAY = "(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6},? )?";
const TIME = String.raw`(?:(?:T|,? |,? at )\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|\s[AP]M|[+-]\d\d:\d\d)?)?`;
const YEAR_FIRST = String.raw`(\d{4})(?:[-/]|\. |년 )(\d\d?)(?:[-/]|\. |월 )(\d\d?)(?:일(?: .요일)?)?`;
const YEAR_LAST = String.raw`${WEEKDAY}(?:${MONTH} \d\d?,? |\d\d? ${MONTH} |\d\d?/\d\d?/)\d{4}`;
const ID = String.raw`(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{40}|[\da-f]{32})(?![\da-f])`;
/** As test runners print them. */
const TIMING = String.raw`(?<= in |\()\d+\.\d+ ?m?s\b|(?<=duration_ms:? )[\d.]+`;
const PASSING = new RegExp(String.raw`(?<![\da-f])${ID}|${TIMING}|(?<!\d)(?:${YEAR_FIRST}|${YEAR_LAST})${TIME}`, "g");
const ALWAYS_PASSING = new RegExp(String.raw`^(?:${ID}|[\d.]+ ?m?s?)$`);

/** Wide enough for a date with no time, in any time zone. */
const TODAY_MS = 2 * 86_400_000;

/** A prompt, and when it was sent. */
export interface Moment {
  text: string;
  at: number;
}

export function withoutPassing(text: string): string {
  return text.replace(PASSING, "…");
}

function isPassing(value: string, at: number): boolean {
  if (ALWAYS_PASSING.test(value)) return true;
  const [, year, month, day] = new RegExp(YEAR_FIRST).exec(value) ?? [];
  const date = Date.parse(year ? `${year}/${month}/${day}` : (new RegExp(YEAR_LAST).exec(value)?.[0] ?? ""));
  return Math.abs(date - at) < TODAY_MS;
}

/**
 * For two prompts that are alike but for such values, what stands now in place of each that differs. Undefined if a
 * date has changed that was not the day's own, since that is another question or another document.
 */
export function counterparts(then: Moment, now: Moment): Map<string, string> | undefined {
  const current = now.text.match(PASSING) ?? [];
  const pairs = (then.text.match(PASSING) ?? [])
    .map((value, index): [string, string] => [value, current[index] ?? ""])
    .filter(([old, fresh]) => old !== fresh);
  return pairs.every(([old, fresh]) => isPassing(old, then.at) && isPassing(fresh, now.at))
    ? new Map(pairs)
    : undefined;
}

export function replaced(text: string, pairs: ReadonlyMap<string, string>): string {
  const olds = [...pairs.keys()].filter((old) => !/^[\d.]+$/.test(old)).sort((a, b) => b.length - a.length);
  return olds.length > 0
    ? text.replace(new RegExp(olds.map(literal).join("|"), "g"), (old) => pairs.get(old) ?? old)
    : text;
}

/** `recorded`, with the values that have merely passed as they stand in `now`, so that only a real difference is left. */
export function aligned(recorded: Moment, now: Moment): string {
  const current = (now.text.match(PASSING) ?? []).values();
  return recorded.text.replace(PASSING, (old) => {
    const fresh = current.next().value;
    return fresh && isPassing(old, recorded.at) && isPassing(fresh, now.at) ? fresh : old;
  });
}
