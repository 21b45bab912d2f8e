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
    id: z.string().min(1).describe("What a request names to ask for this skill"),
    name: z.string().optional().describe("Its title on the card; by default, the id"),
    description: z.string().optional().describe("What it does; by default, the name"),
    tags: z.array(z.string()).default([]).describe("Words by which an orchestrator picks it"),
    examples: z.array(z.string()).optional().describe("Requests that it can answer. `check --examples` sends them"),
    input: jsonSchema.optional().describe("A JSON Schema. Data that does not fit is refused before a task exists"),
    output: jsonSchema.optional().describe("A JSON Schema. An answer whose data does not fit fails the task"),
    private: z.boolean().optional().describe("With true, only the extended card lists it"),
  })
  .transform(({ id, name = id, description = name, ...rest }): Skill => ({ id, name, description, ...rest }));

export const agentKeys = {
  description: z
    .string()
    .optional()
    .describe("What it does, for its card, by which an orchestrator picks it; by default, the role's"),
  skills: z.array(skill).optional().describe("What it can be asked, for its card; by default, the role's"),
  port: port.optional().describe("The port it listens on; by default, the next after the team's, in file order"),
  grpc_port: port.optional().describe("Serves A2A over gRPC too, on this port. See docs/protocol.md"),
  enabled_if: variableName
    .optional()
    .describe("Leaves the agent out, with a warning, while this variable is unset. No other agent's port moves"),
  plain: z
    .array(z.string().min(1))
    .optional()
    .describe("The variables, headers and query parameters whose values are no secrets, and may appear in answers"),
  limits: limitSettings
    .default({})
    .describe("Limits for each of its tasks and all that the task starts. The run's limits hold too"),
  ...accessAgentKeys,
  ...reviewAgentKeys,
  ...scaleAgentKeys,
};

export const ownAgentKeys = {
  ...agentKeys,
  calls: z
    .array(edge)
    .default([])
    .describe("The agents that it may call, each a name or `{ agent, ... }`. Who accepts whom follows from this"),
  ...swarmAgentKeys,
  model: modelList.optional().describe("Its own model or list of models, or `none`; by default, the team's"),
  events_from: z
    .array(z.string().min(1))
    .optional()
    .describe(
      "The clients that may send it events. With no clients, the account that started the team may. See docs/events.md",
    ),
  env: z.array(variableName).default([]).describe("The environment variables that its own code may see"),
};

export const runAgent = z.strictObject({
  run: filePath.describe(
    "A module beside the team file, or an installed package. Its default export is an agent or a LangGraph graph. See docs/agents.md and docs/langgraph.md",
  ),
  with: z.record(z.string(), z.unknown()).optional().describe("The options that the agent's code is given"),
  ...ownAgentKeys,
});
export const urlAgent = z.strictObject({
  url: httpUrl.describe(
    "The address of anyone's A2A agent. It takes a port only if it has `review` or clients may call it. See docs/foreign-agents.md",
  ),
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
  role: z.string().optional().describe("Its role, if it has one"),
  description: agentKeys.description,
  skills: agentKeys.skills,
  enabled_if: agentKeys.enabled_if,
  public_url: agentKeys.public_url,
  direct: z.boolean().optional().describe("No proxy stands before it, so it must prove that it holds its port"),
  tls: z
    .strictObject({ ca: filePath.describe("The authority that signed its certificate") })
    .optional()
    .describe("How to trust its certificate"),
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
  version: z
    .literal(1, "This release reads team files of version 1, written without quotes")
    .describe("The version of this format"),
  name: name.describe("The team's name. It, and each agent's name, may have letters, digits, `-` and `_`"),
  entry: name.optional().describe("The agent that people's requests go to; by default, the first"),
  port: port.default(7400).describe("The console's port. Agents take the ports after it, unless they set their own"),
  model: modelList
    .optional()
    .describe(
      "The model of every agent that names none. Of a list, the next is tried when one fails, and a last `none` lets agents go on without. By default there is no model. See docs/models.md",
    ),
  limits: limitSettings
    .default({})
    .describe("What one run may use, across all its agents; 0 lifts a limit. See docs/budgets.md"),
  keep: z
    .strictObject({
      age: duration.optional().describe("Removes finished tasks that are older than this"),
      count: count.optional().describe("Keeps at most so many finished tasks at each agent"),
    })
    .default({})
    .describe("When finished tasks are removed; by default, never. See docs/durability.md"),
  prompts: z
    .boolean()
    .optional()
    .describe(
      "With false, what models are sent is not kept for `show --prompts`; by default, it is. See docs/evals.md",
    ),
  currency: z
    .strictObject({
      code: z
        .string()
        .regex(/^[A-Z]{3}$/, "Expected a currency code, such as KRW")
        .describe("Its three letters, such as KRW"),
      rate: amount.describe("How many units of it a US dollar buys"),
    })
    .optional()
    .describe("Shows costs in this currency too"),
  others: z
    .record(name, otherAgent)
    .optional()
    .describe("Written by `export`, and not by you: the agents that run elsewhere"),
  ...accessTeamKeys,
  ...reviewTeamKeys,
  ...scaleTeamKeys,
  ...telemetryTeamKeys,
  ...triggerTeamKeys,
};

/** The agents are left unread here: each is read by the schema of its own kind, which gives better errors. */
export const teamOutline = z.strictObject({
  ...teamKeys,
  agents: z
    .record(name, z.unknown())
    .refine((agents) => Object.keys(agents).length > 0, "Expected an agent")
    .describe("The team's agents, by name"),
});

export type TeamSettings = Omit<z.output<typeof teamOutline>, "agents" | "others">;

export function teamJsonSchema(roles: RoleKeys): object {
  const kinds = [runAgent, urlAgent, ...Object.entries(roles).map(([role, keys]) => roleAgent(role, keys))];
  const team = z.strictObject({ ...teamKeys, agents: z.record(z.string(), z.union(kinds)) });
  return z.toJSONSchema(team.meta({ title: "a2a-team team file" }), { io: "input", reused: "ref" });
}
