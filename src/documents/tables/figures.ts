/** Numbers as people type them. */

import type { DecimalMark } from "./sheet.ts";

export interface Figure {
  /** With its marks, whose meaning only the column can tell: 1.234 is either. */
  digits: string;
  /** The sign, times what a word such as 만 or million multiplies by. */
  factor: number;
  unit: string;
}

const SCALES: Record<string, number> = {
  ...{ k: 1e3, thousand: 1e3, million: 1e6, mn: 1e6, billion: 1e9, bn: 1e9 },
  ...{ 천: 1e3, 만: 1e4, 십만: 1e5, 백만: 1e6, 천만: 1e7, 억: 1e8, 조원: 1e12 },
};
const SAME_UNITS: Record<string, string> = {
  원: "₩",
  KRW: "₩",
  EUR: "€",
  유로: "€",
  USD: "$",
  US$: "$",
  달러: "$",
  GBP: "£",
};
const CURRENCY = `[A-Z]{0,2}\\p{Sc}|${Intl.supportedValuesOf("currency").join("|")}|원|달러|유로|엔|kr|zł`;
/** A closed list, since "3A", "2팀" and "12 Main" are names. */
const MEASURE =
  "%|[mk]?g|t|lbs?|oz|[mck]?m[23]?|mi|ft|m?[lL]|[kM]Wh?|[KMGT]B|°[CF]|h|hrs?|hours?|mins?|s|ms|days?|pcs|units?|ea|EA|" +
  "개|명|건|회|대|장|권|박스|시간|분|점|평|톤";
const WRITTEN = new RegExp(
  `^(?<before>[-+(△▲ ]*)(?<currency>${CURRENCY})?(?<between>[-+( ]*)(?<digits>[.,]?\\d(?:[\\d.,' ]*\\d)?(?:[eE][-+]?\\d+)?)` +
    ` ?(?<scale>${Object.keys(SCALES).join("|")}|[KM])??(?<closing>\\)?) ?(?<unit>${CURRENCY}|${MEASURE})?(?<after> ?[-)]?)$`,
  "u",
);
const PLAIN = /^-?\d+(\.\d+)?$/;
/** Turns most text away at once: at most a sign and a currency come before the digits. */
const COULD_BE_FIGURE = /^\D{0,7}[\d０-９]/;
const MAX_FIGURE_CHARS = 48;

export function figureOf(text: string): Figure | undefined {
  if (text.length > MAX_FIGURE_CHARS || !COULD_BE_FIGURE.test(text)) return undefined;
  if (PLAIN.test(text)) return { digits: text.replace("-", ""), factor: text[0] === "-" ? -1 : 1, unit: "" };
  const plain = text.normalize("NFKC").replace(/[−–]/g, "-").replaceAll("’", "'").replace(/^'/, "");
  const parts = WRITTEN.exec(plain)?.groups;
  if (!parts?.digits) return undefined;
  const signs = `${parts.before}${parts.between}${parts.closing}${parts.after}`.replaceAll(" ", "");
  // A triangle is a minus in Korean accounts when it is hollow, and a rise or a fall when it is not.
  if (!["", "+", "-", "()", "△"].includes(signs)) return undefined;
  const millions = parts.currency !== undefined && (parts.scale === "M" || parts.unit === "m");
  if (parts.scale === "M" && !millions && !parts.unit) return undefined;
  const scale = millions || parts.scale === "M" ? 1e6 : (SCALES[parts.scale?.toLowerCase() ?? ""] ?? 1);
  const unit = parts.currency ?? parts.unit ?? "";
  const factor = (signs === "" || signs === "+" ? 1 : -1) * scale * (unit === "%" ? 0.01 : 1);
  return { digits: parts.digits, factor, unit: SAME_UNITS[unit] ?? unit };
}

/** Thousands stand in threes, or in India's twos before a last three. */
const digitsWith = (decimal: string, group: string): RegExp =>
  new RegExp(
    `^(\\d*|[1-9]\\d{0,2}([${group}' ])\\d{3}(\\2\\d{3})*|[1-9]\\d?(,\\d\\d)+,\\d{3}(?<!${decimal}\\d+))(${decimal}\\d+)?([eE][-+]?\\d+)?$`,
  );
const DIGITS = { ".": digitsWith("\\.", ","), ",": digitsWith(",", ".") };
const GROUP_MARKS = { ".": /[,' ]/g, ",": /[.' ]/g };

/** Undefined where the marks make no number under that convention. */
export function numberOf({ digits, factor }: Figure, mark: DecimalMark): number | undefined {
  if (!DIGITS[mark].test(digits)) return undefined;
  const value = Number(digits.replace(GROUP_MARKS[mark], "").replace(",", ".")) * factor;
  if (!Number.isFinite(value)) return undefined;
  return Math.abs(factor) === 1 ? value : Number(value.toPrecision(15));
}

/** Positive where a figure can only have a decimal point, and negative where only a decimal comma. */
export function markVote({ digits }: Figure): number {
  return Number(DIGITS["."].test(digits)) - Number(DIGITS[","].test(digits));
}

export function isNumber({ digits }: Figure): boolean {
  return DIGITS["."].test(digits) || DIGITS[","].test(digits);
}

/** What stands where a value is missing: a dash, "n/a", an error, or a formula that was never calculated. */
export function isPlaceholder(text: string): boolean {
  return /^(\p{Sc}? *[-–—.?]+|n\/?a|n\.a\.|nan|null|none|-?inf(inity)?|tb[acd]|pending|unknown|없음|미정|해당 ?없음|#[A-Z/0_]+[!?]?|=.+)$/iu.test(
    text,
  );
}
