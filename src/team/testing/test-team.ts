import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Agent } from "../../core/agent/agent.ts";
import { type Content, type TaskFile, toContent } from "../../core/agent/content.ts";
import type { AgentDefinition } from "../../core/agent/define-agent.ts";
import { TeamError } from "../../core/errors.ts";
import type { Json } from "../../core/json.ts";
import { DURATION_HELP, durationMs } from "../../core/schema/duration.ts";
import { type Approval, oldestFirst } from "../../core/task/approval.ts";
import type { TimelineEntry } from "../../core/task/extension.ts";
import { fromParts } from "../../core/task/parts.ts";
import { type RunResult, resultOf } from "../../core/task/result.ts";
import { eventPath } from "../../core/task/sent-event.ts";
import { approvalsAt, decideAt, decideAtAny } from "../client/approvals.ts";
import { clientConnection, clientToken, eventSender, eventTaker, isAtRest, request } from "../client/client.ts";
import { exchange } from "../client/exchange.ts";
import { loadTeam, requireAgent } from "../load.ts";
import { readRun } from "../runs/runs.ts";
import { startTeam } from "../start-team.ts";
import type { ScriptedModel } from "./scripted-model.ts";
import { TestClock } from "./test-clock.ts";

export interface TestTeamOptions {
  /** One model for every agent, or one for each agent named. The others keep the file's. */
  model?: ScriptedModel | Record<string, ScriptedModel>;
  /** The variables that the team file sees, beside its `.env`. The process's own are hidden, keys included. */
  env?: Record<string, string>;
  /** Keeps the state here, so that a second team can resume it. By default it is temporary. */
  stateDir?: string;
}

export interface AskOptions {
  to?: string;
  /** The client to ask as; by default, the first. */
  as?: string;
  skill?: string;
  /** A run to answer, or whose conversation to go on with. */
  continue?: string;
}

export interface TestTeam {
  ask(input: string | Content, options?: AskOptions): Promise<RunResult>;
  /** A run as it stands now. */
  result(run: string): Promise<RunResult>;
  /** Moves the clock ahead by a duration, such as "3d", and resolves once all that fell due has been done. */
  advance(duration: string): Promise<void>;
  /** What waits for the approval of this client's groups, at every agent. */
  approvals(options?: Pick<AskOptions, "as">): Promise<Approval[]>;
  /** Resolves once the work that follows has ended or waits. So does `deny`. */
  approve(id: string, options?: Pick<AskOptions, "as">): Promise<void>;
  deny(id: string, options?: Pick<AskOptions, "as">): Promise<void>;
  /** Sends an event, as the command `emit` does, and resolves once all that follows from it has been done. */
  emit(name: string, data?: Json, options?: Pick<AskOptions, "to" | "as">): Promise<void>;
  /** A run's files with their bytes. */
  files(run: string): Promise<TaskFile[]>;
  timeline(run: string): Promise<TimelineEntry[]>;
  /** An agent's address, for an A2A client of your own; by default, the entry's. */
  url(agent?: string): string;
  /** Throws if a scripted reply went unused. */
  stop(): Promise<void>;
}

function isModel(model: TestTeamOptions["model"]): model is ScriptedModel {
  return typeof model?.complete === "function";
}

/** Runs a team file in this process, over real HTTP and SQLite, with `agents` standing in for those of their names. */
export async function testTeam(
  file: string,
  agents: Record<string, Agent | AgentDefinition> = {},
  { model, env = {}, stateDir }: TestTeamOptions = {},
): Promise<TestTeam> {
  const needs = (path: readonly PropertyKey[]): boolean =>
    path[0] !== "agents" || !Object.hasOwn(agents, path[1] ?? "");
  const loaded = await loadTeam(file, { environment: env, needs });
  for (const name of Object.keys(agents)) requireAgent(loaded, name);
  const team = { ...loaded, stateDir: stateDir ?? mkdtempSync(join(tmpdir(), "a2a-team-")) };
  const clock = new TestClock();
  const running = await startTeam(team, {
    processes: false,
    private: true,
    resume: true,
    echo: false,
    agents,
    clock,
    models(name) {
      const scripted = isModel(model) ? model : model?.[name];
      return scripted && { models: [scripted], optional: false, skipped: [] };
    },
  });
  const url = (name = team.entry): string => running.addresses.get(name) ?? requireAgent(team, name).url ?? "";
  let stopped: Promise<void> | undefined;

  async function stop(): Promise<void> {
    await running.stop();
    if (!stateDir) rmSync(team.stateDir, { recursive: true, force: true });
    const unused = (isModel(model) ? [model] : Object.values(model ?? {})).reduce((sum, { unused }) => sum + unused, 0);
    if (unused > 0) throw new Error(`${unused} of the scripted model's replies went unused.`);
  }

  const served = [...running.hosts.keys()];
  const target = (name: string, as: string | undefined) => ({ url: url(name), token: clientToken(team, as) });

  async function decide(id: string, approved: boolean, as: string | undefined): Promise<void> {
    await decideAtAny(served, id, (name) => decideAt(target(name, as), id, approved));
    await clock.rest();
  }

  return {
    url,
    async ask(input, options = {}) {
      const earlier = options.continue === undefined ? undefined : await readRun(team, options.continue);
      const to = options.to ?? earlier?.agent ?? team.entry;
      const connection = clientConnection(to, url(to), true, clientToken(team, options.as));
      const asked = { content: toContent(input), after: earlier?.task, data: { skill: options.skill } };
      return resultOf(await request(connection, asked, { until: (task) => isAtRest(task, clock.now()) }));
    },
    result: async (run) => resultOf((await readRun(team, run)).task),
    async advance(time) {
      const ms = durationMs(time);
      if (ms === undefined)
        throw new TeamError("usage", `advance was given ${JSON.stringify(time)}.`, { hint: `${DURATION_HELP}.` });
      await clock.advance(ms);
    },
    approvals: async ({ as } = {}) =>
      oldestFirst((await Promise.all(served.map((name) => approvalsAt(target(name, as))))).flat()),
    approve: (id, { as } = {}) => decide(id, true, as),
    deny: (id, { as } = {}) => decide(id, false, as),
    async emit(name, data, { to = eventTaker(team), as = eventSender(team, to) } = {}) {
      // A task that is on its way to its wait gets there first.
      await clock.rest();
      await exchange(target(to, as), eventPath(name), data ?? {});
      await clock.rest();
    },
    files: async (run) => fromParts((await readRun(team, run, { files: true })).task.parts).files ?? [],
    timeline: async (run) => (await readRun(team, run)).task.timeline,
    stop() {
      stopped ??= stop();
      return stopped;
    },
  };
}
