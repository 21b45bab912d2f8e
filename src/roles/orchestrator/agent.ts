import * as z from "zod";
import type { Agent, Task } from "../../core/agent/agent.ts";
import { TeamError } from "../../core/errors.ts";
import { isTestFile } from "../../review/test-files.ts";
import { searchConsentOf } from "../search-consent.ts";
import { pleasantryOf } from "../wording/sentences.ts";
import { carryOut } from "./carry-out.ts";
import { readRequest, recorded } from "./conversation.ts";
import { dispatchToAll } from "./dispatch.ts";
import { type Answer, type Job, keeping } from "./job.ts";
import { officePlan } from "./office.ts";
import type { Settings } from "./options.ts";
import { phrasesFor } from "./phrases.ts";
import { lastSteps, type Step } from "./plan.ts";
import { planWithModel } from "./planner.ts";
import { Progress } from "./progress.ts";
import { requirementsOf } from "./requirements.ts";
import { type Router, router } from "./routing.ts";

function withAbilities(opening: string, { peers }: Task): string {
  return [opening, "", ...peers.map(({ name, description }) => `- ${name}: ${description}`)].join("\n").trim();
}

function fixedPlan({ request, requirements }: Job, steps: NonNullable<Settings["steps"]>): Step[] {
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
function soleStep({ request, requirements, settings }: Job, agent: string | undefined): Step[] {
  if (!agent) return [];
  const { text: instruction, files = [] } = request;
  return [{ id: agent, agent, instruction, needs: [], files, requirements, fallback: settings.fallback }];
}

async function planFor(job: Job, route: Router): Promise<Step[]> {
  const { task, request, settings } = job;
  const planned = task.peers.length > 1 ? await planWithModel(job, new Progress(job)) : undefined;
  if (!planned)
    return officePlan(job) ?? soleStep(job, route(task.peers, request.text, Boolean(request.files?.length)).agent);
  return planned.length > 1 ? planned : soleStep(job, planned[0]?.agent ?? settings.fallback[0]);
}

async function answer(job: Job, route: Router, sameAgent: string | undefined): Promise<Answer> {
  const { task, settings, say } = job;
  if (settings.steps) return carryOut(job, fixedPlan(job, settings.steps), 0);
  if (settings.dispatch === "all" && task.peers.length > 0) return dispatchToAll(job);
  const plan = sameAgent ? soleStep(job, sameAgent) : await planFor(job, route);
  if (plan.length === 0) return { text: withAbilities(say.noFit, task), basis: "none" };
  return carryOut(job, plan, task.peers.length > 1 || settings.requirements ? settings.replans : 0);
}

export function orchestratorAgent(declared: Settings): Agent {
  const route = router(declared);
  return async (task) => {
    const { text, files = [], data } = task.input;
    const say = phrasesFor(text);
    const settings = {
      ...declared,
      fallback: declared.fallback.filter((name) => task.peers.some((peer) => peer.name === name)),
    };
    const first = route(task.peers, text, files.length > 0);
    const routes = !settings.steps && settings.dispatch === "one";
    const pleasantry = routes && !first.close && files.length === 0 && data === undefined && pleasantryOf(text);
    if (pleasantry) return pleasantry === "thanks" ? say.thanks : withAbilities(say.greeting, task);

    const role = settings.roles.get(first.agent ?? "");
    const reading = await readRequest(task, first, role);
    const { request, revises, agent: sameAgent, earlier = [], background = [] } = reading;
    const searchConsent = searchConsentOf(task, reading.said);
    const given = z.array(z.string()).catch([]).parse(task.attached.requirements);
    const requirements = settings.requirements && given.length === 0 ? await requirementsOf(task, request.text) : given;
    try {
      const job = { task, settings, say, request, requirements, earlier, background, searchConsent };
      return recorded(await answer(job, route, sameAgent), revises);
    } catch (error) {
      // A rejected draft can be gone on with, like any other work.
      if (error instanceof TeamError && error.partial) {
        keeping(error, recorded(error.partial, revises));
      }
      throw error;
    }
  };
}
