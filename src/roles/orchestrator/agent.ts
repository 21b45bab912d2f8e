import * as z from "zod";
import type { Agent, Task } from "../../core/agent/agent.ts";
import type { Content } from "../../core/agent/content.ts";
import { TeamError } from "../../core/errors.ts";
import { isTestFile } from "../../review/test-files.ts";
import { asksAgain } from "../peers/ask-again.ts";
import { type Route, router } from "../peers/routing/router.ts";
import { consentReader } from "../peers/search-consent.ts";
import { carryOut } from "./carry-out.ts";
import { type Answer, type RequestContext, withPartial } from "./context.ts";
import { conversationOf, readWithModel, recorded } from "./conversation.ts";
import { dispatchToAll } from "./dispatch.ts";
import { chainOf } from "./no-model/chain.ts";
import { readByWording } from "./no-model/follow-up.ts";
import type { Settings } from "./options.ts";
import { type Pleasantry, phrasesFor } from "./phrases.ts";
import { lastSteps, type PlanStep } from "./plan.ts";
import { PlanRunner } from "./plan-runner.ts";
import { planWithModel } from "./planner.ts";
import { requirementsOf } from "./requirements.ts";

function withAbilities(opening: string, { peers }: Task): string {
  return [opening, "", ...peers.map(({ name, description }) => `- ${name}: ${description}`)].join("\n").trim();
}

function replyTo(pleasantry: Pleasantry, task: Task): string {
  const say = phrasesFor(task.input.text);
  return pleasantry === "thanks" ? say.thanks : withAbilities(say.greeting, task);
}

function fixedPlan({ request, requirements }: RequestContext, steps: NonNullable<Settings["steps"]>): PlanStep[] {
  const last = lastSteps(steps);
  return steps.map((step) => {
    const { instruction = "{request}", attachments, needs } = step;
    const template = instruction.includes("{request}") ? instruction : `${instruction}\n\n{request}`;
    return {
      ...step,
      instruction: template.split("{request}").join(request.text),
      files: (request.files ?? []).filter(({ name }) => attachments ?? (needs.length === 0 || isTestFile(name))),
      requirements: last.includes(step) ? requirements : [],
      fallback: [],
    };
  });
}

/** The whole request, in the person's own words, for one agent. */
function soleStep({ request, requirements, settings, earlier }: RequestContext, agent: string | undefined): PlanStep[] {
  if (!agent) return [];
  const { text: instruction, files = [] } = request;
  // "Write a report on that" is nothing to search for.
  const fallback = earlier ? [] : settings.fallback;
  return [{ id: agent, agent, instruction, needs: [], files, requirements, fallback }];
}

/** The model's plan. The wording and the cards decide only where no model does. */
async function planFor(context: RequestContext, route: (request: Content) => Route): Promise<PlanStep[] | Pleasantry> {
  const { task, request, settings, agent } = context;
  if (agent) return soleStep(context, agent);
  if (task.hasModel && task.peers.length <= 1) return soleStep(context, task.peers[0]?.name);
  const planned = task.peers.length > 1 ? await planWithModel(context, new PlanRunner(context)) : undefined;
  if (!planned) return chainOf(context) ?? soleStep(context, route(request).peer?.name);
  const { steps, pleasantry } = planned;
  if (steps.length === 0 && pleasantry) return pleasantry;
  return steps.length > 1 ? steps : soleStep(context, steps[0]?.agent ?? settings.fallback[0]);
}

/** A string is small talk, which is no turn of work. */
async function answer(context: RequestContext, route: (request: Content) => Route): Promise<Answer | string> {
  const { task, settings, say } = context;
  if (settings.steps) return carryOut(context, fixedPlan(context, settings.steps), 0);
  if (settings.dispatch === "all" && task.peers.length > 0) return dispatchToAll(context);
  const plan = await planFor(context, route);
  if (typeof plan === "string") return replyTo(plan, task);
  if (plan.length === 0) return { text: withAbilities(say.noFit, task), basis: "none" };
  return carryOut(context, plan, task.peers.length > 1 || settings.requirements ? settings.replans : 0);
}

/** Recorded, so that a run ends under the options that it began with. A retry is a new task, and takes the new ones. */
async function settingsFor(task: Task, declared: Settings): Promise<Settings> {
  const { fallback, steps, instruction, replans, requirements, dispatch, combine, quorum } = declared;
  const present = fallback.filter((name) => task.peers.some((peer) => peer.name === name));
  const options = { fallback: present, steps, instruction, replans, requirements, dispatch, combine, quorum };
  const first = await task.step("settings", async () => options, { key: task.id });
  return { ...first, reviewed: declared.reviewed };
}

export function orchestratorAgent(declared: Settings): Agent {
  const byCards = router();
  return async (task) => {
    const settings = await settingsFor(task, declared);
    const route = ({ text, files }: Content): Route =>
      byCards(task.peers, text, { fallback: settings.fallback, hasFiles: Boolean(files?.length) });
    const conversation = conversationOf(task);
    const reading =
      (await readWithModel(task, conversation)) ?? (await readByWording(task, conversation, route(task.input)));
    const { request, reply, pleasantry, revises } = reading;
    if (reply) return reply;
    const isBare = !request.files?.length && request.data === undefined;
    if (pleasantry && isBare && !settings.steps && settings.dispatch === "one") return replyTo(pleasantry, task);

    const given = z.array(z.string()).catch([]).parse(task.attached.requirements);
    const requirements = settings.requirements && given.length === 0 ? await requirementsOf(task, request.text) : given;
    const say = phrasesFor(task.input.text);
    const consentFor = consentReader(task);
    try {
      const answered = await answer({ ...reading, task, settings, say, requirements, consentFor }, route);
      return typeof answered === "string" || asksAgain(answered) ? answered : recorded(answered, revises);
    } catch (error) {
      // A rejected draft can be gone on with, like any other work.
      if (error instanceof TeamError && error.partial) withPartial(error, recorded(error.partial, revises));
      throw error;
    }
  };
}
