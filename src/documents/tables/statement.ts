/** What is checked in a query's text. What it may reach is SQLite's to enforce, in select.ts. */

import { TeamError } from "../../core/errors.ts";
import type { StoredColumn } from "./stored.ts";

const MAX_SQL_CHARS = 20_000;
const TOKEN = /--.*|\/\*[\s\S]*?(?:\*\/|$)|'[^']*'|"[^"]*"|`[^`]*`|\[[^\]]*\]|[\w$\u0080-\uffff]+|\S/g;
const ARITHMETIC = new Set(["+", "-", "*", "/"]);
const BEFORE_VALUE = new Set(["(", ",", "then", "else"]);
const AFTER_VALUE = new Set([")", ",", "when", "else", "end"]);
const PASSES_ON = new Set(["(", "coalesce", "ifnull", "nullif", "abs", "round"]);

export function invalidQuery(message: string, hint: string): TeamError {
  return new TeamError("query_invalid", message, { hint });
}

export function notASelect(): TeamError {
  return invalidQuery(
    "Only one SELECT over the sheets' tables can be run.",
    "Send one SELECT, which may start with WITH.",
  );
}

/** In lower case, without comments, and with names out of their quotes. */
function tokensOf(sql: string): string[] {
  return (sql.toLowerCase().match(TOKEN) ?? [])
    .filter((token) => !/^(--|\/\*)/.test(token))
    .map((token) => token.replace(/^["`[]([\p{L}\p{M}\p{N}_]+).$/u, "$1"));
}

export function checkOneSelect(sql: string): void {
  if (sql.length > MAX_SQL_CHARS)
    throw invalidQuery(`The query is over ${MAX_SQL_CHARS} characters long.`, "Shorten it.");
  const tokens = tokensOf(sql);
  while (tokens.at(-1) === ";") tokens.pop();
  // SQLite would run the first statement, or what stands before a NUL, and ignore the rest.
  if (!["select", "with"].includes(tokens[0] ?? "") || tokens.includes(";") || sql.includes("\0")) throw notASelect();
}

/** The function that the value at `at` ends up in. */
function takerOf(tokens: readonly string[], at: number): string | undefined {
  let depth = 0;
  for (let place = at - 1; place > 0; place -= 1) {
    if (tokens[place] === ")") depth += 1;
    else if (tokens[place] !== "(") continue;
    else if (depth > 0) depth -= 1;
    else if (!PASSES_ON.has(tokens[place - 1] ?? "")) return tokens[place - 1];
  }
  return undefined;
}

/** SQLite takes "12 boxes" for 12, "n/a" for 0 and 2026-03-01 for 2026 without a word, and adds euros to dollars. */
export function checkSums(sql: string, columns: readonly StoredColumn[]): void {
  const tokens = tokensOf(sql).filter((token, at, all) => token !== "." && all[at + 1] !== "." && token !== "distinct");
  const isSum = (token = ""): boolean => ["sum", "total", "avg", "median"].includes(token);
  for (const [at, token] of tokens.entries()) {
    const named = columns.filter(({ name }) => name === token);
    const [column] = named;
    if (!column || tokens[at + 1] === "(") continue;
    if (column.unitsIn && tokens.some(isSum) && !tokens.includes(column.unitsIn))
      throw invalidQuery(
        `${token} mixes units, so it cannot be added up whole.`,
        `Group or filter by ${column.unitsIn}.`,
      );
    const [before = "", after = ""] = [tokens[at - 1], tokens[at + 1]];
    const isSummed = BEFORE_VALUE.has(before) && AFTER_VALUE.has(after) && isSum(takerOf(tokens, at));
    const isAlias = tokens.some((other, place) => other === token && tokens[place - 1] === "as");
    if (isAlias || named.some(({ type }) => type === "number")) continue;
    if (isSummed || ARITHMETIC.has(before) || ARITHMETIC.has(after)) {
      const hint =
        column.type === "date"
          ? `Count days with julianday(${token}), or move a date with date(${token}, '+30 days').`
          : `Look at its values, and CAST only those that are numbers.`;
      const examples = column.examples.map((example) => JSON.stringify(example)).join(", ");
      throw invalidQuery(`${token} is not a column of numbers: it holds ${examples || "nothing"}.`, hint);
    }
  }
}
