import { teamFileError } from "../../config/problems.ts";
import type { Slice } from "../../config/slice.ts";
import type { AgentDefinition } from "../../core/agent/define-agent.ts";
import type { TeamError } from "../../core/errors.ts";
import { isObject } from "../../core/json.ts";
import { type Problem, suggest } from "../../core/schema/problem.ts";
import { issuesOf, toJsonSchema } from "../../core/schema/standard-schema.ts";
import { roleOf, roleOptions } from "../load.ts";

/** Most schemas drop a key that they do not know, and a misspelt option would then silently keep its default. */
function unknownKeys(schema: unknown, given: unknown, path: string[] = []): Problem[] {
  if (!isObject(schema)) return [];
  const { properties, additionalProperties, items } = schema;
  if (Array.isArray(given)) return given.flatMap((item, index) => unknownKeys(items, item, [...path, String(index)]));
  if (!isObject(given)) return [];
  const known = isObject(properties) ? properties : {};
  return Object.entries(given).flatMap(([key, value]) => {
    if (Object.hasOwn(known, key)) return unknownKeys(known[key], value, [...path, key]);
    if (!isObject(properties) || additionalProperties !== undefined)
      return unknownKeys(additionalProperties, value, [...path, key]);
    return { path: [...path, key], message: `Unknown key "${key}". ${suggest(key, Object.keys(known))}` };
  });
}

function optionsError({ name, optionPlaces }: Slice, issues: readonly Problem[]): TeamError {
  const lines = new Map(optionPlaces);
  return teamFileError(
    issues.map(({ path, message }) => {
      const places = path.map((_, index) => lines.get(path.slice(0, index + 1).join(".")));
      return `${places.findLast(Boolean) ?? lines.get("")}: ${["agents", name, "with", ...path].join(".")}: ${message}`;
    }),
  );
}

/** A role's options are its entry's own keys, which were checked with the file. Any other agent's are under `with`. */
export async function optionsOf(definition: AgentDefinition, slice: Slice): Promise<unknown> {
  const { settings } = slice;
  if (definition === roleOf(settings)) return roleOptions(settings);
  const { options: schema } = definition;
  const refuse = (problems: readonly Problem[]): void => {
    if (problems.length > 0) throw optionsError(slice, problems);
  };
  if (!schema && settings.with)
    refuse([{ path: [], message: "This agent takes no options. Give it `options` in defineAgent, or remove `with`." }]);
  const given = settings.with ?? {};
  const { value, issues = [] } = schema ? await issuesOf(schema, given) : {};
  refuse([...(schema ? unknownKeys(toJsonSchema(schema, "The agent's options"), given) : []), ...issues]);
  // Only the team file can let a module see a variable.
  const unlisted = (definition.variables?.(value) ?? []).filter((variable) => !settings.env.includes(variable));
  refuse([
    ...(definition.validate?.(value, slice) ?? []),
    ...unlisted.map((variable) => ({
      path: [],
      message: `It reads ${variable}. List that under the agent's \`env\`.`,
    })),
  ]);
  return value;
}
