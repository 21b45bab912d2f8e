/** From a plan to an answer, planning again after a failure while that is allowed and leads somewhere new. */

import { TeamError } from "../../core/errors.ts";
import { excerpt } from "../../core/text/excerpt.ts";
import { termsOf } from "../../documents/terms.ts";
import { isTestFile } from "../../review/test-files.ts";
import { can } from "../peers/abilities.ts";
import { type Answer, cardOf, peerError, type RequestContext, type Result, withPartial } from "./context.ts";
import { merge } from "./merge.ts";
import type { PlanStep } from "./plan.ts";
import { type Failed, PlanRunner } from "./plan-runner.ts";
import { planWithModel } from "./planner.ts";
import { latestFiles, sideBySide, withStored } from "./results.ts";

function isSameStep(a: PlanStep, b: PlanStep): boolean {
  const gist = ({ agent, instruction, needs }: PlanStep): string =>
    [agent, ...termsOf(instruction), ...needs].join(" ");
  return gist(a) === gist(b);
}

/** The finished results and the last drafts of the failed steps, followed by a list of what is missing. */
function partialAnswer(
  { say }: RequestContext,
  { results, failed, unstarted }: PlanRunner,
  history: readonly Failed[],
): Answer {
  const draftsOf = (steps: readonly Failed[]): Result[] =>
    steps.flatMap(({ agent, error: { partial } }) =>
      partial?.text || partial?.files?.length ? [{ agent, reply: partial }] : [],
    );
  const drafts = draftsOf(failed).length > 0 ? draftsOf(failed) : draftsOf(history).slice(-1);
  const kept = sideBySide([...results, ...drafts]);
  if (results.length + unstarted.length === 0 && failed.length === 1) return { ...kept, agent: drafts[0]?.agent };
  const line = (step: PlanStep, why: string): string => `- ${step.agent} (${excerpt(step.instruction, 80)}): ${why}`;
  const missing = [
    ...failed.map((step) => line(step, step.error.message.split("\n")[0] ?? "")),
    ...unstarted.map((step) => line(step, say.notStarted)),
  ];
  return { ...kept, text: [kept.text, [say.missing, ...missing].join("\n")].filter(Boolean).join("\n\n") };
}

/** A worker that is asked again starts from its rejected draft and the findings on it. */
function withDraft(step: PlanStep, failed: readonly Failed[]): PlanStep {
  const rejection = failed.find(({ agent, error }) => agent === step.agent && error.code === "review_rejected")?.error;
  if (!rejection) return step;
  const draft = rejection.partial?.files?.filter(({ name }) => !isTestFile(name)) ?? [];
  const instruction = `${step.instruction}\n\n${rejection.message}`;
  return { ...step, instruction, files: latestFiles([...step.files, ...draft]) };
}

function repeated({ agent, error }: Failed): TeamError {
  return new TeamError("plan_repeats", `The new plan repeats the step that ${agent} failed at: ${error.message}`, {
    hint: error.hint ?? "Reword the request, or remove the cause of the failure and retry the run.",
  });
}

export async function carryOut(context: RequestContext, first: readonly PlanStep[], replans: number): Promise<Answer> {
  const { task, say, settings } = context;
  const runner = new PlanRunner(context);
  const history: Failed[] = [];
  let planned = first;
  let steps = first;
  for (let round = 0; ; round += 1) {
    await runner.run(steps);
    const { failed, results } = runner;
    const all = runner.finished.map(({ result }) => result);
    const [failure] = failed;
    if (!failure) {
      for (const { agent, error } of history) task.warn(say.replanned(agent, error.message));
      const maker = runner.finished.findLast(({ agent }) => !can(cardOf(context, agent), "files"))?.result;
      return {
        ...withStored(await merge(context, results), all),
        agent: results.length === 1 ? maker?.agent : undefined,
      };
    }
    history.push(...failed.map((step) => ({ ...step, ...planned.find(({ id }) => id === step.id) })));
    const stop = (error: TeamError): TeamError =>
      withPartial(error, withStored(partialAnswer(context, runner, history), all));
    const rejection = failed.find(({ error }) => error.code === "review_rejected")?.error;
    // A worker has had its reworks, so a rejection is final unless there is a list to plan against.
    if (round >= replans || (rejection && !settings.requirements)) throw stop(rejection ?? failure.error);
    const plan = await planWithModel(context, runner).catch((error: unknown) => {
      task.warn(say.noNewPlan(peerError(error).message));
      return undefined;
    });
    const next = plan?.steps;
    if (!next?.length) throw stop(rejection ?? failure.error);
    const again = history.find((earlier) => next.some((step) => isSameStep(step, earlier)));
    if (again) throw stop(rejection ?? repeated(again));
    task.progress(say.replanning(failed.map(({ agent }) => agent).join(", ")));
    planned = next;
    steps = next.map((step) => withDraft(step, failed));
  }
}
