import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { messageOf, TeamError } from "../../core/errors.ts";
import type { Json } from "../../core/json.ts";
import type { Tape } from "../../core/model/providers.ts";
import { readCases } from "../../team/eval/cases.ts";
import { junitReport } from "../../team/eval/junit.ts";
import type { CaseResult } from "../../team/eval/run-case.ts";
import { isNeededByEval } from "../../team/eval/scratch.ts";
import { interruption } from "../interruption.ts";
import { openTeamAsWritten } from "../open-team.ts";
import type { TeamOption } from "../program.ts";
import { costText } from "../result-text.ts";
import { runCases } from "../run-cases.ts";
import { paint, print, printJson, tell } from "../terminal.ts";

interface EvalOptions extends TeamOption {
  record?: string;
  replay?: string;
  concurrency: number;
  junit?: string;
  json?: boolean;
}

/** Before any case runs, so that a wrong path costs no model call. */
function prepare(flag: string, make: () => void): void {
  try {
    make();
  } catch (error) {
    throw new TeamError("usage", `${flag} cannot be written: ${messageOf(error)}.`, { hint: "Give another path." });
  }
}

function tapeOf({ record, replay }: EvalOptions): Tape | undefined {
  if (record) return { mode: "record", dir: resolve(record) };
  if (!replay) return undefined;
  if (existsSync(replay)) return { mode: "replay", dir: resolve(replay) };
  throw new TeamError("usage", `There are no recordings in ${replay}.`, { hint: `Make them with --record ${replay}.` });
}

function failureText({ failures, run }: CaseResult): string {
  const shown = (value: Json): string =>
    (typeof value === "string" && value ? value : JSON.stringify(value)).replaceAll("\n", `\n${" ".repeat(14)}`);
  const lines = failures.flatMap(({ key, expected, got }) => [
    `  ${key}`,
    `    expected: ${shown(expected)}`,
    `    got:      ${shown(got)}`,
  ]);
  return [...lines, ...(run ? [`  a2a-team show ${run}`] : [])].join("\n");
}

export async function evaluate(file: string, options: EvalOptions): Promise<void> {
  const { record, junit, concurrency } = options;
  const tape = tapeOf(options);
  const team = await openTeamAsWritten(options.team, { needs: (path) => isNeededByEval(path, tape) });
  const given = readCases(file, team);
  if (record) prepare("--record", () => mkdirSync(record, { recursive: true }));
  if (junit) prepare("--junit", () => mkdirSync(dirname(junit), { recursive: true }));
  if (junit) prepare("--junit", () => writeFileSync(junit, ""));
  let done = 0;
  const onResult = ({ passed, name }: CaseResult): void => {
    done += 1;
    const mark = paint(passed ? "green" : "red", passed ? "ok  " : "FAIL", process.stderr);
    tell(`${done}/${given.length} `, mark, ` ${name}`);
  };
  const { signal } = interruption();
  const cases = await runCases(team, given, { concurrency, processes: true, tape, signal, onResult });
  const failures = cases.filter(({ passed }) => !passed);
  const counts = { passed: cases.length - failures.length, failed: failures.length };
  if (junit) writeFileSync(junit, junitReport(file, cases, failureText));
  process.exitCode = counts.passed === given.length ? 0 : 1;
  if (options.json) return printJson({ ...counts, cases }, 2);
  for (const one of failures) print("\n", paint("red", `FAIL ${one.name}`), ` (${one.place})\n`, failureText(one));
  const costUsd = cases.reduce((sum, one) => sum + (one.costUsd ?? 0), 0);
  const complete = cases.every((one) => one.costUsd !== null);
  const cost = costText({ modelCalls: 0, inputTokens: 0, outputTokens: 0, costUsd, complete }, team.settings.currency);
  print(`\n${counts.passed} passed, ${counts.failed} failed · ${options.replay ? "replayed" : cost}`);
}
