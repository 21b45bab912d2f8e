/** Runs plans, and keeps what their steps delivered from one plan to the next. */

import type { Reply } from "../../core/agent/content.ts";
import { can } from "../peers/abilities.ts";
import { cardOf, type Failure, peerError, type RequestContext, type Result } from "./context.ts";
import { delegate, endsRun } from "./delegate.ts";
import { inOrder, lastSteps, type PlanStep } from "./plan.ts";
import { basisOf, cited, filesOf, latestFiles, sideBySide } from "./results.ts";

export type Finished = PlanStep & { result: Result };
export type Failed = PlanStep & Failure;

/** A step's answer rests on what it was given, and the files made on the way are part of it. */
function builtOn({ agent, reply }: Result, inputs: readonly Result[], made: readonly Result[]): Result {
  if (inputs.length === 0) return { agent, reply };
  const files = latestFiles([...filesOf(made), ...(reply.files ?? [])]);
  if (reply.sources?.length || reply.basis === "none") return { agent, reply: { ...reply, files } };
  const earlier = inputs.map((input): Reply => input.reply);
  const { sources } = cited(inputs);
  const basis =
    sources.length > 0 ? basisOf(earlier) : (reply.basis ?? basisOf(earlier.filter((e) => e.basis !== "none")));
  return { agent, reply: { ...reply, files, sources, basis } };
}

export class PlanRunner {
  readonly finished: Finished[] = [];
  /** Of the last plan. */
  failed: Failed[] = [];
  /** Of the last plan: the steps that needed a failed one. */
  unstarted: PlanStep[] = [];
  readonly #context: RequestContext;

  constructor(context: RequestContext) {
    this.#context = context;
  }

  /** The results that nothing builds on. */
  get results(): Result[] {
    return lastSteps(this.finished).map(({ result }) => result);
  }

  /** Each step waits for its own inputs and for nothing else. A failure stops only the steps that need it. */
  async run(plan: readonly PlanStep[]): Promise<void> {
    const { task, settings, earlier = [] } = this.#context;
    const steps = inOrder(plan);
    task.note("plan", {
      steps: steps.map(({ id, agent, instruction, needs }) => ({ id, agent, instruction, needs })),
    });
    const [answering, ...others] = lastSteps([...this.finished, ...steps]);
    const outcomes = new Map(this.finished.map(({ id, result }) => [id, Promise.resolve<Result | undefined>(result)]));
    const fetched = new Set<Result>();
    const failures = new Map<PlanStep, Failure>();

    const perform = async (step: PlanStep): Promise<Result | undefined> => {
      const given = await Promise.all([...new Set(step.needs)].map((id) => outcomes.get(id)));
      const inputs = given.filter((input) => input !== undefined);
      if (inputs.length < given.length) return undefined;
      // A report of nothing is not worth writing or saving. Fixed steps are the team's own choice, and always run.
      const [first] = inputs;
      if (first && !settings.steps && inputs.every(({ reply }) => reply.basis === "none")) {
        return { agent: first.agent, reply: sideBySide(inputs) };
      }
      try {
        const stream = step === answering && others.length === 0;
        // Files that were only fetched are no part of what the run delivers.
        const made = inputs.filter((input) => !fetched.has(input));
        const material = inputs.length > 0 ? inputs : earlier;
        const result = builtOn(await delegate(this.#context, step, material, stream), material, made);
        if (inputs.length === 0 && can(cardOf(this.#context, result.agent), "files")) fetched.add(result);
        return result;
      } catch (error) {
        if (endsRun(error)) throw error;
        failures.set(step, { agent: step.agent, error: peerError(error) });
        return undefined;
      }
    };

    for (const step of steps) outcomes.set(step.id, perform(step));
    const results = await Promise.all(steps.map(({ id }) => outcomes.get(id)));
    this.failed = [];
    this.unstarted = [];
    for (const [index, step] of steps.entries()) {
      const [result, failure] = [results[index], failures.get(step)];
      if (result) this.finished.push({ ...step, result });
      else if (failure) this.failed.push({ ...step, ...failure });
      else this.unstarted.push(step);
    }
  }
}
