import { relative } from "node:path";
import { type Advice, adviceOn } from "../../team/advice/advise.ts";
import { type Cause, ENOUGH } from "../../team/advice/finding.ts";
import { loadTeam } from "../../team/load.ts";
import { listRuns } from "../../team/runs/runs.ts";
import { openTeam } from "../open-team.ts";
import type { TeamOption } from "../program.ts";
import { oneLine, print, printJson } from "../terminal.ts";

const SHOWN_RUNS = 10;
const LINE_CHARS = 1000;

interface AdviseOptions extends TeamOption {
  limit: number;
  cause?: Cause;
  json?: boolean;
}

function runsLine(runs: readonly string[]): string {
  const more = runs.length > SHOWN_RUNS ? `, and ${runs.length - SHOWN_RUNS} more that --json lists` : "";
  return `Runs: ${runs.slice(0, SHOWN_RUNS).join(", ")}${more}`;
}

function conclusion({ runs, changes, notes, tooThin, dir }: Advice): string {
  const read = `Read ${runs} run${runs === 1 ? "" : "s"}.`;
  const place = relative(".", dir) ? ` in ${dir}` : "";
  if (changes.length > 0)
    return `${read} Nothing has been changed. To apply the diff, pipe this to \`git apply\` or \`patch -p1\`${place}.`;
  if (!tooThin)
    return `${read} ${notes.length > 0 ? "No edit of the team's files would help." : "No fault keeps coming back, so there is nothing to change."}`;
  return `${read} The evidence is too thin to propose a change: a fault has to come at least ${ENOUGH} times, and often.`;
}

export async function advise({ team: file, limit, cause, json }: AdviseOptions): Promise<void> {
  // It starts no agent, so it needs no secret but the store's.
  const needs = ([key, ...rest]: readonly PropertyKey[]): boolean =>
    key === "store" || key === "policy" || (key === "agents" && rest.length === 1);
  const team = await openTeam(file, { needs });
  const reload = (texts: ReadonlyMap<string, string>) => loadTeam(file, { needs, texts });
  const advice = await adviceOn(team, await listRuns(team, { limit }), { reload, only: cause });
  if (json) return printJson(advice, 2);
  const paragraphs = [
    ...advice.changes.map((seen) => [
      `${seen.cause}: ${seen.summary}`,
      `Change: ${seen.change}`,
      ...(seen.allows ? [`This allows ${seen.allows}.`] : []),
      runsLine(seen.runs),
    ]),
    ...advice.notes.map((seen) => [
      `${seen.cause}: ${seen.summary}`,
      `Not in the diff: ${seen.advice}`,
      runsLine(seen.runs),
    ]),
    ...advice.thin.map((seen) => [`${seen.cause}: ${seen.summary} That is too little to act on.`, runsLine(seen.runs)]),
    [conclusion(advice)],
  ];
  // As comments of one line each, so that no words from a run can pass for a part of the diff.
  print(paragraphs.map((lines) => lines.map((line) => `# ${oneLine(line, LINE_CHARS)}`).join("\n")).join("\n\n"));
  // Byte for byte, or it would not apply to a file with CRLF.
  if (advice.diff) process.stdout.write(`\n${advice.diff}`);
}
