/** Decides a column's type from all of its cells, and gives their values for SQL. */

import { printable } from "../parse.ts";
import { type DateReadings, dateReadings, serialToIso } from "./dates.ts";
import { figureOf, isNumber, isPlaceholder, markVote, numberOf } from "./figures.ts";
import { type Cell, type DecimalMark, type NumberFormat, shown } from "./sheet.ts";

export type ColumnType = "number" | "text" | "date";

export interface Reading {
  type: ColumnType;
  /** Null for an empty cell, and undefined for one that is not of the type. */
  value(record: number): number | string | null | undefined;
  /** Continues "NAME: ". */
  remark?: string | undefined;
}

const KEY = /\b(id|no|nr|number|code|year|month|week|zip|phone|sku)\.?$|(#|번호|코드|연도|년도|사번|순번)$/i;
/** Text that a number gives back unchanged, and in a fraction of the memory. 1.234 is not among it: it may be thousands. */
const SAME_AS_NUMBER = /^-?[1-9]\d{0,11}(\.\d?[1-9])?$/;
const REMEMBERED_DATES = 5000;
const DATE_NAME = /\bdate\b|날짜|일자/i;

export class Column {
  readonly header: string;
  /** Positive where its figures have decimal points, and negative for commas. */
  markVotes = 0;
  // Kept apart and not as cells, which would take several times the memory.
  readonly #values: (number | string)[] = [];
  readonly #formats: NumberFormat[] = [];
  readonly repeats = new Set<number>();
  readonly units = new Set<string>();
  readonly #counts = { number: 0, date: 0, word: 0, code: 0, marked: 0, serial: 0, dayFirst: 0, monthFirst: 0 };
  readonly #examples: { figure?: string; date?: string } = {};
  readonly #lengths = new Set<number>();
  readonly #knownDates = new Map<string, DateReadings>();

  constructor(header: string) {
    this.header = header;
  }

  /** Its numbers name things, and are not amounts. */
  get isKey(): boolean {
    return (
      KEY.test(this.header.replaceAll("_", " ")) && !/\b(per|a|this|last|next|prior|previous)\b/i.test(this.header)
    );
  }

  add(record: number, { value, format, repeated }: Cell): void {
    this.#values[record] = typeof value === "string" && SAME_AS_NUMBER.test(value) ? Number(value) : value;
    if (format) this.#formats[record] = format;
    if (repeated) this.repeats.add(record);
    else if (typeof value === "string") this.#countText(value);
    else if (format?.kind === "date") this.#counts.date += 1;
    else if (format?.kind === "time") this.#counts.word += 1;
    else this.#countNumber(value, format?.unit ?? "", format?.kind === "code", 0);
  }

  #countNumber(value: number, unit: string, isCode: boolean, digits: number): void {
    this.#counts.number += 1;
    if (isCode) this.#counts.code += 1;
    if (value > 20_000 && value < 70_000) this.#counts.serial += 1;
    // Among percentages a bare 12 is in another unit, while among prices it is a price.
    if (unit || Math.abs(value) > 1) this.units.add(unit);
    this.#lengths.add(digits);
  }

  #countText(text: string): void {
    const figure = this.#knownDates.has(text) ? undefined : figureOf(text);
    if (figure && isNumber(figure)) {
      const isBare = /^\+?\d+$/.test(text);
      const vote = isBare ? 0 : markVote(figure);
      this.markVotes += vote;
      if (!isBare && /[.,]/.test(figure.digits)) {
        this.#counts.marked += 1;
        if (vote === 0) this.#examples.figure ??= text;
      }
      const isCode = isBare && (/^\+?0\d/.test(text) || text.length > 15);
      this.#countNumber(Number(figure.digits), figure.unit, isCode, isBare ? text.length : 0);
      return;
    }
    const date = this.#date(text);
    if (!date) this.#counts.word += isPlaceholder(text) ? 0 : 1;
    else {
      this.#counts.date += 1;
      if (!date.monthFirst) this.#counts.dayFirst += 1;
      else if (!date.dayFirst) this.#counts.monthFirst += 1;
      else if (date.dayFirst !== date.monthFirst) this.#examples.date ??= text;
    }
  }

  #date(text: string): DateReadings | undefined {
    const date = this.#knownDates.get(text) ?? dateReadings(text);
    if (date && this.#knownDates.size < REMEMBERED_DATES) this.#knownDates.set(text, date);
    return date;
  }

  text(record: number): string | null {
    const value = this.#values[record];
    if (value === undefined) return null;
    const text = shown({ value, format: this.#formats[record] });
    return /[^ -~]/.test(text) ? printable(text.replace(/[^\S\n]/g, " ")) : text;
  }

  unit(record: number): string | null {
    const value = this.#values[record];
    return (typeof value === "string" ? figureOf(value) : this.#formats[record])?.unit || null;
  }

  /** `mark` is the table's, for figures that could have either. `isSure` unless it is only the file's habit. */
  reading(mark: DecimalMark, isSure: boolean): Reading {
    const { number, date, word, code, marked, serial } = this.#counts;
    const [length = 0, otherLength] = this.#lengths;
    const isCodes =
      (code > 0 && marked === 0) || (length > 11 && otherLength === undefined) || (this.isKey && word > 0);
    if (date > 0 && date >= number + word) return this.#dates();
    if (number > 0 && serial === number && word === 0 && DATE_NAME.test(this.header)) {
      const value = (record: number): string | null | undefined =>
        this.#read(record, (text) => (Number(text) ? serialToIso(Number(text)) : undefined), serialToIso);
      return { type: "date", value, remark: "its numbers are read as Excel's count of days" };
    }
    if (number === 0 || number < word + date || isCodes) return this.#texts();
    const own = this.markVotes === 0 ? mark : this.markVotes > 0 ? "." : ",";
    const parse = (text: string): number | undefined => {
      const figure = figureOf(text);
      return figure && numberOf(figure, own);
    };
    const value = (record: number): number | string | null | undefined =>
      this.#read(record, parse, (stored, format) =>
        format?.kind === "date" || format?.kind === "time" ? undefined : (format?.typed(stored) ?? stored),
      );
    const doubtful = this.markVotes === 0 && !isSure ? this.#examples.figure : undefined;
    return { type: "number", value, remark: doubtful && `"${doubtful}" is read as ${parse(doubtful)}` };
  }

  #texts(remark?: string): Reading {
    const value = (record: number): string | null => {
      const [stored, format] = [this.#values[record], this.#formats[record]];
      return format?.kind === "time" ? String(format.typed(Number(stored))) : this.text(record);
    };
    return { type: "text", value, remark };
  }

  #dates(): Reading {
    const { dayFirst, monthFirst } = this.#counts;
    if (this.#examples.date && dayFirst > 0 === monthFirst > 0)
      return this.#texts(
        `left as text, since nothing tells whether "${this.#examples.date}" has the day or the month first`,
      );
    const parse = (text: string): string | undefined => {
      const date = this.#date(text);
      return dayFirst >= monthFirst ? (date?.dayFirst ?? date?.monthFirst) : (date?.monthFirst ?? date?.dayFirst);
    };
    const value = (record: number): number | string | null | undefined =>
      this.#read(record, parse, (stored, format) => (format?.kind === "date" ? format.typed(stored) : undefined));
    return { type: "date", value };
  }

  #read<T>(
    record: number,
    ofText: (text: string) => T,
    ofNumber: (value: number, format?: NumberFormat) => T,
  ): T | null {
    const value = this.#values[record];
    if (value === undefined) return null;
    return typeof value === "string" ? ofText(value) : ofNumber(value, this.#formats[record]);
  }
}
