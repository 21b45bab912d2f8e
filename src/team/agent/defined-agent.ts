/** Turns what `defineAgent` made into a running agent. */

import { suggest, teamFileError } from "../../config/problems.ts";
import type { Slice } from "../../config/slice.ts";
import type { Agent, Skill } from "../../core/agent/agent.ts";
import type { AgentDefinition } from "../../core/agent/define-agent.ts";
import { TeamError } from "../../core/errors.ts";
import { isObject } from "../../core/json.ts";
import type { Schema } from "../../core/schema/schema.ts";
import { issuesOf, parseWith, toJsonSchema } from "../../core/schema/standard-schema.ts";
import type { AgentCode } from "./agent-code.ts";

/** Most schemas drop a key that they do not know, and a misspelt option would then silently keep its default. */
function unknownKeys(schema: Schema, given: object): { path: string[]; message: string }[] {
  const { properties, additionalProperties } = toJsonSchema(schema, "The agent's options");
  if (!isObject(properties) || additionalProperties !== undefined) return [];
  const known = Object.keys(properties);
  const unknown = Object.keys(given).filter((key) => !known.includes(key));
  return unknown.map((key) => ({ path: [key], message: `Unknown key "${key}". ${suggest(key, known)}` }));
}

function optionsError(
  { name, optionPlaces }: Slice,
  issues: readonly { path: string[]; message: string }[],
): TeamError {
  const lines = new Map(optionPlaces);
  return teamFileError(
    issues.map(({ path, message }) => {
      const places = path.map((_, index) => lines.get(path.slice(0, index + 1).join(".")));
      return `${places.findLast(Boolean) ?? lines.get("")}: ${["agents", name, "with", ...path].join(".")}: ${message}`;
    }),
  );
}

export function requireNoOptions(slice: Slice): undefined {
  const message = "This agent takes no options. Give it `options` in defineAgent, or remove `with`.";
  if (slice.settings.with) throw optionsError(slice, [{ path: [], message }]);
}

async function optionsOf({ options: schema }: AgentDefinition, slice: Slice): Promise<unknown> {
  if (!schema) return requireNoOptions(slice);
  const given = slice.settings.with ?? {};
  const { value, issues = [] } = await issuesOf(schema, given);
  const all = [...unknownKeys(schema, given), ...issues];
  if (all.length > 0) throw optionsError(slice, all);
  return value;
}

/** The team file's words come first. The agent's schemas go on every skill that has none of its own. */
function cardOf(
  { description: own, skills: declared, input, output }: AgentDefinition,
  { name, settings }: Slice,
): AgentCode["card"] {
  const description = settings.description ?? own ?? name;
  const schemas = {
    input: input && toJsonSchema(input, "The agent's input"),
    output: output && toJsonSchema(output, "The agent's output", "output"),
  };
  const skills = settings.skills ?? declared ?? [{ id: name, tags: [name] }];
  return {
    description,
    skills: skills.map((skill): Skill => ({ name: skill.id, description, tags: [], ...schemas, ...skill })),
  };
}

async function parsed(side: "input" | "output", schema: Schema, data: unknown): Promise<unknown> {
  const { value, problem } = await parseWith(schema, data);
  if (!problem) return value;
  throw new TeamError(
    `skill_${side}_invalid`,
    `The ${side} is not valid: ${data === undefined ? "there is no data" : problem}`,
    {
      hint:
        side === "input"
          ? "Send data that fits the schema on the agent's card, as with `ask --data JSON`."
          : "Return `data` that fits the agent's `output`.",
    },
  );
}

export async function definedAgent(definition: AgentDefinition, slice: Slice, dataDir: string): Promise<AgentCode> {
  const { input, output, revision } = definition;
  const { name, dir, env } = slice;
  const options = await optionsOf(definition, slice);
  const card = cardOf(definition, slice);
  const resources = await definition.open?.(options, { name, dir, dataDir, env });
  const agent: Agent = async (task) => {
    // The task is this run's own copy, which its tools' flows are given too.
    if (input) Object.assign(task, { input: { ...task.input, data: await parsed("input", input, task.input.data) } });
    const returned = await definition.run(task, options, resources);
    if (!output) return returned as Awaited<ReturnType<Agent>>;
    const reply = isObject(returned) ? returned : {};
    return { text: "", ...reply, data: (await parsed("output", output, reply.data)) as never };
  };
  return {
    ...{ agent, card, revision },
    checkInput: input && ((data) => parsed("input", input, data)),
    probe: async () => (await definition.probe?.(options, resources)) ?? [],
    status: async () => (await definition.status?.(resources)) ?? null,
    close: async () => void (await definition.close?.(resources)),
  };
}
