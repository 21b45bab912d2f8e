import type { Outline } from "../../src/server/console/api.ts";
import { useTeam } from "../shell/team.ts";
import { language } from "./text.ts";

export interface Format {
  count(value: number): string;
  duration(ms: number): string;
  bytes(size: number): string;
  /** Short enough for a column. */
  dollars(usd: number): string;
  /** In the team's own currency too, if it has one. */
  cost(usd: number): string;
  hour(at: number): string;
  day(at: number): string;
  dateTime(at: number): string;
  /** With its time zone, for a deadline or a schedule that was set in another. */
  zoned(at: number): string;
  /** Such as "in 3 hours", for so many milliseconds from now. */
  relative(ms: number): string;
  /** The time for today, and the date for any other day. */
  moment(at: number): string;
}

const UNITS = [
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
] as const;

const LEAST_USD = 0.0001;

function formatFor(locale: string, currency: Outline["currency"]): Format {
  const number = (options?: Intl.NumberFormatOptions) => new Intl.NumberFormat(locale, options).format;
  const date = (options: Intl.DateTimeFormatOptions) => new Intl.DateTimeFormat(locale, options).format;
  const unit = (name: string, maximumFractionDigits = 1) =>
    number({ style: "unit", unit: name, unitDisplay: "narrow", maximumFractionDigits });
  const money = (code: string) => {
    const options = { style: "currency", currency: code, currencyDisplay: "narrowSymbol" } as const;
    const [whole, small] = [number(options), number({ ...options, maximumSignificantDigits: 2 })];
    return (amount: number) => (amount > 0 && amount < 0.1 ? small : whole)(amount);
  };
  const [milliseconds, seconds, minutes, hours] = [
    unit("millisecond", 0),
    unit("second"),
    unit("minute"),
    unit("hour"),
  ];
  const [kilobytes, megabytes] = [unit("kilobyte"), unit("megabyte")];
  const [dollars, local] = [money("USD"), money(currency?.code ?? "USD")];
  const column = number({
    style: "currency",
    currency: "USD",
    currencyDisplay: "narrowSymbol",
    minimumFractionDigits: 4,
  });
  const [time, day] = [date({ timeStyle: "short" }), date({ month: "short", day: "numeric" })];
  const distance = new Intl.RelativeTimeFormat(locale);
  return {
    count: number(),
    duration(ms) {
      if (ms < 1000) return milliseconds(Math.max(ms, 0));
      if (ms < 60_000) return seconds(ms / 1000);
      return ms < 3_600_000 ? minutes(ms / 60_000) : hours(ms / 3_600_000);
    },
    bytes(size) {
      if (size < 1000) return `${size} B`;
      return size < 1e6 ? kilobytes(size / 1000) : megabytes(size / 1e6);
    },
    dollars: (usd) => (usd < LEAST_USD ? `<${column(LEAST_USD)}` : (usd < 1 ? column : dollars)(usd)),
    cost: (usd) => dollars(usd) + (currency ? ` (${local(usd * currency.rate)})` : ""),
    hour: date({ hour: "numeric" }),
    day,
    dateTime: date({ dateStyle: "medium", timeStyle: "short" }),
    zoned: date({
      year: "numeric",
      month: "short",
      day: "numeric",
      hour: "numeric",
      minute: "2-digit",
      timeZoneName: "short",
    }),
    relative(ms) {
      const [name, unitMs] = UNITS.find(([, size]) => Math.abs(ms) >= size) ?? ["second", 1000];
      return distance.format(Math.round(ms / unitMs), name);
    },
    moment: (at) => (at >= new Date().setHours(0, 0, 0, 0) ? time(at) : day(at)),
  };
}

/** Making an `Intl` formatter takes longer than rendering a row, so all rows share one set. */
const formats = new Map<string, Format>();

export function useFormat(): Format {
  const locale = language.useValue();
  const { currency } = useTeam();
  const key = JSON.stringify([locale, currency]);
  const format = formats.get(key) ?? formatFor(locale, currency);
  formats.set(key, format);
  return format;
}
