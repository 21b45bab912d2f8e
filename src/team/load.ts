import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type * as z from "zod";
import { knownGroups } from "../config/groups.ts";
import { sharedRunsProblems } from "../config/namesakes.ts";
import { type AgentSettings, type RoleKeys, teamJsonSchema } from "../config/schema.ts";
import { type ReadOptions, readTeamFile, type TeamFile } from "../config/team-file.ts";
import { edgesOf } from "../config/topology.ts";
import { triggerProblems, triggersOf } from "../config/triggers.ts";
import type { Placement } from "../core/agent/context.ts";
import type { AgentDefinition } from "../core/agent/define-agent.ts";
import { TeamError } from "../core/errors.ts";
import type { JsonObject } from "../core/json.ts";
import { MODEL_MODULE } from "../core/model/providers.ts";
import { findModule } from "../core/modules/import-module.ts";
import { isPathAt } from "../core/schema/path-format.ts";
import { type Path, type Problem, suggest } from "../core/schema/problem.ts";
import { priceOf } from "../models/price.ts";
import { REVIEWING_ROLES, ROLES } from "../roles/index.ts";
import type { StoreLocation } from "../store/open.ts";

/** A role's options stand in the agent's entry itself, so they are part of the team file's schema. */
export const ROLE_KEYS: RoleKeys = Object.fromEntries(
  Object.entries(ROLES).map(([name, { options }]) => [name, (options as z.ZodObject).shape]),
);

let schema: JsonObject | undefined;

/** Whether the schema marks the setting at this place of a team file as the path of a file or a folder. */
export function isPathSetting(place: Path): boolean {
  schema ??= teamJsonSchema(ROLE_KEYS) as JsonObject;
  return isPathAt(schema, place);
}

export function roleOf({ role = "" }: Pick<AgentSettings, "role">): AgentDefinition | undefined {
  return ROLES[role];
}

export function roleOptions(agent: AgentSettings): object {
  const keys = ROLE_KEYS[agent.role ?? ""] ?? {};
  return Object.fromEntries(Object.entries(agent).filter(([key]) => key in keys));
}

export function placementOf(team: TeamFile, name: string): Placement {
  const calls = requireAgent(team, name).calls.map(({ agent }) => {
    const { review, url, repo }: AgentSettings & { repo?: unknown } = requireAgent(team, agent);
    return {
      name: agent,
      reviewed: !!review,
      outside: !!url,
      ...(typeof repo === "string" && { repo: resolve(team.dir, repo) }),
    };
  });
  return { name, dir: team.dir, calls, leftOut: team.leftOut, groups: knownGroups(team.settings) };
}

/** Reads a team file and finds every fault that can be found without starting anything. */
export async function loadTeam(file: string, options: Omit<ReadOptions, "roles"> = {}): Promise<TeamFile> {
  const team = readTeamFile(file, { ...options, roles: ROLE_KEYS });
  const problems: Problem[] = [];
  for (const [name, agent] of team.agents) {
    agent.reviews = REVIEWING_ROLES.includes(agent.role ?? "");
    if (agent.elsewhere || options.needs?.(["agents", name]) === false) continue;
    const own: Problem[] = roleOf(agent)?.validate?.(roleOptions(agent), placementOf(team, name)) ?? [];
    if (agent.run && !(await findModule(team.dir, agent.run))) {
      own.push({
        path: ["run"],
        message: `There is no file ${agent.run} beside the team file${/^[./]/.test(agent.run) ? "" : ", and no such package is installed there"}`,
      });
    }
    for (const { name: file } of agent.url ? [] : (agent.model ?? team.settings.model ?? [])) {
      const message = `There is no file ${file} beside the team file`;
      const isMissing = MODEL_MODULE.test(file) && !existsSync(resolve(team.dir, file));
      if (isMissing && !problems.some((problem) => problem.message === message))
        problems.push({ path: agent.model ? ["agents", name, "model"] : ["model"], message });
    }
    problems.push(...own.map((problem) => ({ ...problem, path: ["agents", name, ...problem.path] })));
  }
  for (const trigger of triggersOf(team)) {
    if (options.needs?.(["triggers", trigger.name], trigger.to) !== false)
      problems.push(...(await triggerProblems(team, trigger)));
  }
  // A command that only reads may still show what such teams have stored.
  if (options.needs?.(["name"]) !== false) problems.push(...sharedRunsProblems(team));
  problems.push(...(await unpricedModels(team)));
  if (problems.length > 0) throw team.errorFor(problems);
  return team;
}

/** A cost limit or a quota cannot hold for a model whose price is unknown. An agent's limit also covers those that it calls. */
async function unpricedModels({ settings, agents }: TeamFile): Promise<Problem[]> {
  const isAllLimited = settings.limits.cost_usd || Object.values(settings.clients ?? {}).some(({ quota }) => quota);
  const limited = new Set(
    [...agents].filter(([, agent]) => isAllLimited || agent.limits.cost_usd).map(([name]) => name),
  );
  const problems = new Map<string, Problem>();
  for (const name of limited) {
    const agent = agents.get(name);
    if (!agent) continue;
    for (const edge of edgesOf(agent)) limited.add(edge.agent);
    for (const model of agent.url || agent.elsewhere ? [] : (agent.model ?? settings.model ?? [])) {
      if (model.name === "none" || (await priceOf(model))) continue;
      const path = agent.model ? ["agents", name, "model"] : ["model"];
      const message = `The price of ${model.name} is not known, so cost_usd cannot be kept. Give the model a price: { input, output }, or remove the limit`;
      problems.set(`${path.join(".")} ${model.name}`, { path, message });
    }
  }
  return [...problems.values()];
}

export function storeLocationOf({ settings, stateDir }: TeamFile, name: string): StoreLocation {
  return { team: settings.name, name, stateDir, store: settings.store };
}

export function requireAgent(team: TeamFile, name: string): AgentSettings {
  const agent = team.agents.get(name);
  if (agent) return agent;
  const leftOut = team.warnings.find((warning) => warning.startsWith(`${name} `));
  throw new TeamError("usage", leftOut ?? `There is no agent "${name}".`, {
    hint: suggest(name, [...team.agents.keys()]),
  });
}
