/** Dates as people type them. */

/** In ISO form, by each order of day and month. The two are equal where the text leaves no doubt. */
export interface DateReadings {
  dayFirst: string | undefined;
  monthFirst: string | undefined;
}

const MONTHS = "january february march april may june july august september october november december".split(" ");
const MAX_DATE_CHARS = 48;

const TIME = /(?:T|,? +)(오전 |오후 )?(\d\d?):(\d\d)(:\d\d)?(?:\.\d+)? ?([AP]M)?(Z|[-+]\d\d:\d\d)?$/i;
const YEAR_FIRST = /^(\d{4}) ?[-/.년] ?(\d\d?) ?[-/.월] ?(\d\d?) ?[.일]?(?: ?\(\p{L}+\))?$/u;
const YEAR_LAST = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4})$/;
const NAMED_MONTH =
  /^(?:[a-z]+day,? )?(?:(\d\d?)(?:st|nd|rd|th)?[- ]([a-z]{3,9})|([a-z]{3,9})\.? (\d\d?)(?:st|nd|rd|th)?)[.,]?[- ](\d{4}|\d\d)$/i;

const two = (part: number | string): string => String(part).padStart(2, "0");

function iso(year: number, month: number, day: number, time: string): string | undefined {
  const days = new Date(Date.UTC(year, month, 0)).getUTCDate();
  const exists = year >= 1000 && month >= 1 && month <= 12 && day >= 1 && day <= days;
  return exists ? `${year}-${two(month)}-${two(day)}${time}` : undefined;
}

function timeOf([, korean, hours, minutes, seconds = ":00", english, zone = ""]: RegExpExecArray): string {
  const half = korean ?? english;
  const hour = half ? (Number(hours) % 12) + (/오후|p/i.test(half) ? 12 : 0) : Number(hours);
  return ` ${two(hour)}:${minutes}${seconds}${zone}`.replace(/^ 00:00:00$/, "");
}

export function dateReadings(text: string): DateReadings | undefined {
  if (text.length < 8 || text.length > MAX_DATE_CHARS) return undefined;
  const clock = text.includes(":") ? TIME.exec(text) : null;
  const date = text.slice(0, clock?.index).replace(/\s/g, " ");
  const time = clock ? timeOf(clock) : "";
  const readings = (dayFirst: string | undefined, monthFirst = dayFirst): DateReadings | undefined =>
    dayFirst || monthFirst ? { dayFirst, monthFirst } : undefined;

  const first = YEAR_FIRST.exec(date);
  if (first) return readings(iso(Number(first[1]), Number(first[2]), Number(first[3]), time));
  const last = YEAR_LAST.exec(date);
  if (last) {
    const [a, b, year] = [Number(last[1]), Number(last[3]), Number(last[4])];
    const [dayFirst, monthFirst] = [iso(year, b, a, time), iso(year, a, b, time)];
    // No country writes the month first with points.
    if (last[2] === ".") return readings(dayFirst);
    return dayFirst || monthFirst ? { dayFirst, monthFirst } : undefined;
  }
  const named = NAMED_MONTH.exec(date);
  if (!named) return undefined;
  const name = (named[2] ?? named[3] ?? "").toLowerCase();
  const year = Number(named[5]);
  // Excel's rule for two digits.
  const century = year >= 100 ? 0 : year < 30 ? 2000 : 1900;
  const month = MONTHS.findIndex((full) => full.startsWith(name)) + 1;
  return readings(iso(century + year, month, Number(named[1] ?? named[4]), time));
}

const SERIAL_OF_1970 = 25_569;

/** For a day counted as Excel counts in its 1900 system, which includes a 29 February 1900. */
export function serialToIso(serial: number): string {
  const seconds = Math.round((serial + (serial < 60 ? 1 : 0) - SERIAL_OF_1970) * 86_400);
  const written: string | null = new Date(seconds * 1000).toJSON();
  return written?.slice(0, 19).replace("T00:00:00", "").replace("T", " ") ?? String(serial);
}
