import { TeamError } from "../../core/errors.ts";
import { auditOf } from "../../core/task/audit.ts";
import { personOf } from "../../core/task/owner.ts";
import { resultOf } from "../../core/task/result.ts";
import { isEnded } from "../../core/task/wire.ts";
import { languageOf } from "../../core/text/language.ts";
import { teamWithRun } from "../../team/eval/history.ts";
import { readInside } from "../../team/runs/inside.ts";
import { checkedVerdicts } from "../../team/runs/noted-files.ts";
import { readRun, readUpdates } from "../../team/runs/runs.ts";
import { printAudit } from "../audit-text.ts";
import type { OutputOptions } from "../converse.ts";
import { printCalls, printSteps } from "../inside-text.ts";
import { openTeam } from "../open-team.ts";
import { writeFiles } from "../output-folder.ts";
import type { TeamOption } from "../program.ts";
import { activityText, printAnswer, printDetails } from "../result-text.ts";
import { oneLine, paint, print, printJson } from "../terminal.ts";
import { verdictText } from "../verdict-text.ts";

interface ShowOptions extends TeamOption, OutputOptions {
  events?: boolean;
  audit?: boolean;
  prompts?: boolean;
  case?: boolean;
  as?: string;
}

export async function show(run: string, options: ShowOptions): Promise<void> {
  const team = await teamWithRun(await openTeam(options.team, { needs: ([key]) => key === "store" }), run);
  const stored = await readRun(team, run, { files: !!options.out });
  const { task, row, rating } = stored;
  const person = personOf(row.owner);
  if (options.as !== undefined && options.as !== person) {
    throw new TeamError("run_not_found", `${options.as} has no run ${run}.`, {
      hint: "With --as, even an admin sees only its own runs. Leave it out to see any run.",
    });
  }
  if (options.case) return (await import("../case-text.ts")).printCase(team, stored, options);
  if (options.events) for (const update of await readUpdates(team, run)) printJson(update);
  else if (options.prompts) {
    const { calls } = await readInside(team, stored, options.as);
    if (options.json) printJson(calls, 2);
    else printCalls(calls, team.settings);
  } else if (options.audit) {
    const audit = auditOf(task, person);
    if (options.json) printJson(audit, 2);
    else printAudit(audit, team.settings.currency);
  } else if (options.json) printJson({ ...resultOf(task), person, rating }, 2);
  else {
    const language = languageOf(row.title);
    print(paint("bold", oneLine(row.title, 200)), ` (${task.state})`);
    const rated = rating ? `, who rated it ${rating.rating}${rating.note ? `: ${rating.note}` : ""}` : "";
    print(oneLine(`Asked by ${person}${rated}`, Infinity));
    for (const entry of task.timeline) {
      const text = activityText(entry);
      if (text) print(paint("dim", `${((entry.at - row.createdAt) / 1000).toFixed(1).padStart(6)} s  ${text}`));
    }
    printSteps((await readInside(team, stored, options.as)).steps);
    const isCutOff = isEnded(task.state) && !task.data.verdicts?.length;
    const verdicts = isCutOff ? await checkedVerdicts(team, task.timeline, personOf(row.owner)) : [];
    for (const verdict of verdicts) print(verdictText(verdict));
    print();
    printAnswer(resultOf(task), language);
    printDetails(task, { language, currency: team.settings.currency });
  }
  if (options.out) writeFiles(task, options.out, options.force);
}
