/** Dates as offices write them in English and Korean. They are given as YYYY, YYYY-MM or YYYY-MM-DD, which sort. */

const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const MONTH =
  "(?<![a-z])(?<name>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])\\.?";
const YEAR = String.raw`(?<!\d)(?<year>(?:19|20)\d\d)`;
const DAY = String.raw`(?<!\d)(?<day>[0-3]?\d)(?:st|nd|rd|th)?(?!\d)`;

/** The fuller forms come first. */
const FORMS = [
  String.raw`${YEAR}(?:[-./_]|년) ?(?<month>0?[1-9]|1[0-2])(?!\d)(?:(?:[-./_]|월) ?${DAY}일?|월)?`,
  String.raw`${YEAR}(?<month>0[1-9]|1[0-2])(?<day>[0-3]\d)(?!\d)`,
  String.raw`(?<!\d)(?<year>[12]\d)(?<month>0[1-9]|1[0-2])(?<day>[0-3]\d)(?!\d)`,
  String.raw`${DAY}[ _-](?:of )?${MONTH},?[ _-]${YEAR}(?!\d)`,
  String.raw`${MONTH}[ _-](?:${DAY},?[ _-])?${YEAR}(?!\d)`,
  String.raw`${YEAR}(?!\d)년?`,
  String.raw`(?<![a-z])fy ?'?(?<year>\d\d)(?!\d)`,
  String.raw`(?<!\d)(?<year>[12]\d)년`,
].map((form) => new RegExp(form, "giu"));

/** A date with no year, as in "the March meeting". "May" is too often a verb. */
const MONTH_ALONE = new RegExp(
  String.raw`(?!may (?!\d|meeting|minutes))${MONTH}|(?<!\d)(?<month>1[0-2]|[1-9])월`,
  "giu",
);

const padded = (value: string | number): string => String(value).padStart(2, "0");

function monthOf({ name, month }: Record<string, string | undefined>): string | undefined {
  return name ? padded(MONTHS.indexOf(name.slice(0, 3).toLowerCase()) + 1) : month && padded(month);
}

/** A text's dates, in no order, and the text without them. A month with no year is given as -MM. */
export function datesIn(text: string): { dates: string[]; rest: string } {
  const dates: string[] = [];
  let rest = text;
  for (const form of [...FORMS, MONTH_ALONE]) {
    for (const { groups = {} } of rest.matchAll(form)) {
      const { year = "", day } = groups;
      const parts = [monthOf(groups), day && padded(day)].filter(Boolean);
      dates.push([year.length === 2 ? `20${year}` : year, ...parts].join("-"));
    }
    rest = rest.replace(form, " ");
  }
  return { dates, rest };
}

const WHOLE_MONTH = new RegExp(
  String.raw`\b(?:in|for|during) ${MONTH}(?! ?\d\d?(?!\d))|(?<!\d)(?<month>1[0-2]|[1-9])월(?! ?\d\d?일|부터|까지)`,
  "giu",
);

/** The months, as -MM, that a text speaks of as a whole: "in November" and "11월 매출", but not "by 3 November". */
export function wholeMonthsIn(text: string): string[] {
  return [...text.matchAll(WHOLE_MONTH)].map(({ groups = {} }) => `-${monthOf(groups)}`);
}

const DATED =
  /(?:effective|in force|valid from|applies from|dated?|issued|revised|updated|시행|개정|작성일|일시|일자)\W.{0,30}|.{0,20}(?:시행|개정)/giu;

/** The latest day that a document's opening gives as its own. */
export function effectiveDate(opening: string): string | undefined {
  const dates = (opening.match(DATED) ?? []).flatMap((phrase) => datesIn(phrase).dates);
  return dates
    .filter((date) => !date.startsWith("-"))
    .sort()
    .at(-1);
}
