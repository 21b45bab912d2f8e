import { useMemo } from "react";
import type { Outline } from "../../src/server/console/api.ts";
import { useTeam } from "../shell/team.ts";
import { language } from "./text.ts";

export interface Format {
  count(value: number): string;
  duration(ms: number): string;
  bytes(size: number): string;
  dollars(usd: number): string;
  /** In the team's own currency too, if it has one. */
  cost(usd: number): string;
  /** The time for today, and the date for any other day. */
  moment(at: number): string;
}

function formatFor(locale: string, currency: Outline["currency"]): Format {
  const number = (value: number, options?: Intl.NumberFormatOptions): string => value.toLocaleString(locale, options);
  const unit = (value: number, name: string, maximumFractionDigits = 0): string =>
    number(value, { style: "unit", unit: name, unitDisplay: "narrow", maximumFractionDigits });
  const money = (amount: number, code: string): string =>
    number(amount, {
      style: "currency",
      currency: code,
      currencyDisplay: "narrowSymbol",
      ...(amount > 0 && amount < 1 && { maximumSignificantDigits: 2 }),
    });
  return {
    count: number,
    duration(ms) {
      if (ms < 1000) return unit(Math.max(ms, 0), "millisecond");
      if (ms < 60_000) return unit(ms / 1000, "second", 1);
      return ms < 3_600_000 ? unit(ms / 60_000, "minute", 1) : unit(ms / 3_600_000, "hour", 1);
    },
    bytes(size) {
      if (size < 1000) return `${size} B`;
      return size < 1e6 ? unit(size / 1000, "kilobyte", 1) : unit(size / 1e6, "megabyte", 1);
    },
    dollars: (usd) => money(usd, "USD"),
    cost: (usd) => money(usd, "USD") + (currency ? ` (${money(usd * currency.rate, currency.code)})` : ""),
    moment(at) {
      const date = new Date(at);
      const today = date.toDateString() === new Date().toDateString();
      return date.toLocaleString(locale, today ? { timeStyle: "short" } : { month: "short", day: "numeric" });
    },
  };
}

export function useFormat(): Format {
  const locale = language.useValue();
  const { currency } = useTeam();
  return useMemo(() => formatFor(locale, currency), [locale, currency]);
}
