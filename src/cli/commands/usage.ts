import type { TeamFile } from "../../config/team-file.ts";
import { TeamError } from "../../core/errors.ts";
import type { QuotaState } from "../../core/task/quota.ts";
import { type Grouping, NO_USAGE, spanOf, type UsageRow } from "../../core/task/usage.ts";
import { quotasFor, requirePerson, usageOf } from "../../team/runs/usage.ts";
import { openTeam } from "../open-team.ts";
import type { TeamOption } from "../program.ts";
import { moneyText } from "../result-text.ts";
import { oneLine, print, printJson, printTable, tell, warn } from "../terminal.ts";

interface UsageOptions extends TeamOption {
  by: Grouping;
  since?: string;
  until?: string;
  person?: string;
  json?: boolean;
  csv?: boolean;
}

/** A sheet takes these for the start of a formula, and a cell of digits for a number, which loses an id's zeros. */
const NOT_TEXT = /^(?:\s*[=+\-@＝＋－＠]|[\t\r\n]|[\d\s.,:/%eE+-]+$|(?:true|false)$)/i;

async function printCsv(rows: readonly UsageRow[], by: Grouping): Promise<void> {
  const { default: Papa } = await import("papaparse");
  const sheet = { fields: [by, ...Object.keys(NO_USAGE)], data: rows.map((row) => Object.values(row)) };
  const text = Papa.unparse(sheet, { escapeFormulae: by !== "day" && NOT_TEXT, newline: "\n" }).trimEnd();
  // Without the mark, Excel reads names in the system's own code page.
  print(/\P{ASCII}/u.test(text) ? "\ufeff" : "", text);
}

function printRows(
  { settings }: TeamFile,
  by: Grouping,
  rows: readonly (UsageRow & { quota?: QuotaState | null })[],
): void {
  const total = (name: keyof typeof NO_USAGE): number => rows.reduce((sum, row) => sum + row[name], 0);
  const hasQuotas = rows.some(({ quota }) => quota);
  printTable(
    [by.toUpperCase(), "RUNS", "CALLS", "INPUT TOKENS", "OUTPUT TOKENS", "COST", ...(hasQuotas ? ["QUOTA LEFT"] : [])],
    rows.map(({ key, runs, modelCalls, inputTokens, outputTokens, costUsd, quota }) => [
      oneLine(key, 80),
      ...[runs, modelCalls, inputTokens, outputTokens].map((count) => count.toLocaleString("en")),
      moneyText(costUsd, settings.currency),
      ...(quota ? [`${moneyText(quota.leftUsd)} of ${moneyText(quota.costUsd)} a ${quota.per}`] : []),
    ]),
  );
  const cutOff = `, of which ${moneyText(total("estimatedUsd"))} is what calls that were cut off had reserved`;
  tell(`${moneyText(total("costUsd"), settings.currency)} in all${total("estimatedUsd") > 0 ? cutOff : ""}.`);
}

export async function usage({ team: file, by, person, json, csv, ...options }: UsageOptions): Promise<void> {
  const span = spanOf(options);
  if ([options.since, options.until].some((date) => date?.includes("T")))
    throw new TeamError("invalid_params", "Usage is kept by whole days of UTC.", { hint: "Give a date with no time." });
  const team = await openTeam(file, { needs: ([key]) => key === "store" });
  if (person !== undefined) await requirePerson(team, person);
  const found = await usageOf(team, { by, person, ...span });
  const unpriced = found.reduce((sum, row) => sum + row.unpricedCalls, 0);
  if (unpriced > 0) warn(`The cost lacks ${unpriced} of the calls, whose model had no known price.`);
  if (csv) return printCsv(found, by);
  const quotas =
    by === "person" &&
    (await quotasFor(
      team,
      found.map(({ key }) => key),
    ));
  const rows = quotas ? found.map((row, index) => ({ ...row, quota: quotas[index] ?? null })) : found;
  if (json) printJson(rows, 2);
  else if (rows.length > 0) printRows(team, by, rows);
  else tell("Nothing has been used in that time.");
}
