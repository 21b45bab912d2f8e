import * as z from "zod";
import type { Skill } from "../core/agent/agent.ts";
import type { JsonObject } from "../core/json.ts";
import { amount, count, duration, filePath, httpUrl, name, port, variableName } from "../core/schema/values.ts";
import { accessAgentKeys, accessTeamKeys, foreignAccessKeys } from "./access-settings.ts";
import { dropsRepeats, edge, origins } from "./edge-settings.ts";
import { limitSettings } from "./limit-settings.ts";
import { modelList } from "./model-settings.ts";
import { reviewAgentKeys, reviewTeamKeys } from "./review-settings.ts";
import { scaleAgentKeys, scaleTeamKeys } from "./scale-settings.ts";
import { swarmAgentKeys } from "./swarm-settings.ts";
import { telemetryTeamKeys } from "./telemetry-settings.ts";
import { triggerTeamKeys } from "./trigger-settings.ts";

/** Each role's own keys, by the role's name. */
export type RoleKeys = Record<string, z.ZodRawShape>;

const jsonSchema = z.record(z.string(), z.unknown()).transform((schema) => schema as JsonObject);

const skill = z
  .strictObject({
    id: z.string().min(1),
    name: z.string().optional(),
    description: z.string().optional(),
    tags: z.array(z.string()).default([]),
    examples: z.array(z.string()).optional(),
    input: jsonSchema.optional(),
    output: jsonSchema.optional(),
    private: z.boolean().optional().describe("Only the extended card lists it"),
  })
  .transform(({ id, name = id, description = name, ...rest }): Skill => ({ id, name, description, ...rest }));

const agentKeys = {
  description: z.string().optional(),
  skills: z.array(skill).optional(),
  port: port.optional(),
  grpc_port: port.optional().describe("Serves A2A over gRPC too, on this port"),
  enabled_if: variableName.optional().describe("Leaves the agent out while this variable is unset"),
  plain: z
    .array(z.string().min(1))
    .optional()
    .describe("The variables, headers and query parameters whose values are no secrets, and may appear in answers"),
  limits: limitSettings.default({}).describe("For each of its tasks, within the run's"),
  ...accessAgentKeys,
  ...reviewAgentKeys,
  ...scaleAgentKeys,
};

const ownAgentKeys = {
  ...agentKeys,
  calls: z.array(edge).default([]),
  ...swarmAgentKeys,
  model: modelList.optional(),
  events_from: z
    .array(z.string().min(1))
    .optional()
    .describe("The clients that may send it events. With no clients, the account that started the team may"),
  env: z.array(variableName).default([]).describe("The variables that its own code may see"),
};

export const runAgent = z.strictObject({
  run: filePath.describe("A module beside the team file, or an installed package"),
  with: z.record(z.string(), z.unknown()).optional().describe("The agent's own options"),
  ...ownAgentKeys,
});
export const urlAgent = z.strictObject({
  url: httpUrl,
  origins,
  drops_repeats: dropsRepeats,
  ...agentKeys,
  ...foreignAccessKeys,
});

export function roleAgent(role: string, keys: z.ZodRawShape): z.ZodObject {
  return z.strictObject({ role: z.literal(role), ...ownAgentKeys, ...keys });
}

/** What an exported slice knows of an agent that runs from another folder. */
const otherAgent = z.strictObject({
  role: z.string().optional(),
  description: agentKeys.description,
  skills: agentKeys.skills,
  enabled_if: agentKeys.enabled_if,
  public_url: agentKeys.public_url,
  direct: z.boolean().optional().describe("No proxy stands before it, so it must prove that it holds its port"),
  tls: z.strictObject({ ca: filePath }).optional(),
  calls: ownAgentKeys.calls,
  review: agentKeys.review,
});

const anyAgent = z.object({ ...runAgent.shape, ...urlAgent.shape, role: z.string() }).partial({
  role: true,
  run: true,
  url: true,
});

/** An agent's settings. One with a role also has that role's own keys. */
export type AgentSettings = z.output<typeof anyAgent> & {
  /** It is one of an exported slice's `others`. */
  elsewhere?: boolean;
  direct?: boolean | undefined;
  /** Its role lets it sign a verdict on whatever it is sent. */
  reviews?: boolean;
};

export function elsewhere({ tls, ...known }: z.output<typeof otherAgent>): AgentSettings {
  return { ...anyAgent.parse({}), ...known, tls: tls && { cert: "", key: "", ...tls }, elsewhere: true };
}

const teamKeys = {
  version: z.literal(1, "This release reads team files of version 1, written without quotes"),
  name,
  entry: name.optional().describe("Where people's requests go; by default, the first agent"),
  port: port.default(7400).describe("The console's port. Agents take the ports after it, unless they set their own"),
  model: modelList.optional(),
  limits: limitSettings.default({}).describe("For each run; 0 lifts a limit"),
  keep: z.strictObject({ age: duration.optional(), count: count.optional() }).default({}),
  prompts: z.boolean().optional().describe("With false, what models are sent is not kept for `show --prompts`"),
  currency: z
    .strictObject({ code: z.string().regex(/^[A-Z]{3}$/, "Expected a currency code, such as KRW"), rate: amount })
    .optional()
    .describe("Shows costs in this currency too, at so many units to the US dollar"),
  others: z.record(name, otherAgent).optional().describe("Written by `export`: the agents that run elsewhere"),
  ...accessTeamKeys,
  ...reviewTeamKeys,
  ...scaleTeamKeys,
  ...telemetryTeamKeys,
  ...triggerTeamKeys,
};

/** The agents are left unread here: each is read by the schema of its own kind, which gives better errors. */
export const teamOutline = z.strictObject({
  ...teamKeys,
  agents: z.record(name, z.unknown()).refine((agents) => Object.keys(agents).length > 0, "Expected an agent"),
});

export type TeamSettings = Omit<z.output<typeof teamOutline>, "agents" | "others">;

export function teamJsonSchema(roles: RoleKeys): object {
  const kinds = [runAgent, urlAgent, ...Object.entries(roles).map(([role, keys]) => roleAgent(role, keys))];
  const team = z.strictObject({ ...teamKeys, agents: z.record(z.string(), z.union(kinds)) });
  return z.toJSONSchema(team.meta({ title: "a2a-team team file" }), { io: "input", reused: "ref" });
}
