import type { Skill } from "../core/agent.ts";
import { type AgentCard, EXTENSION } from "../core/wire.ts";

export interface CardFacts {
  name: string;
  description: string;
  skills: readonly Skill[];
  version: string;
  /** The agent's public address, with no slash at its end. */
  url: string;
  security: Pick<AgentCard, "securitySchemes" | "securityRequirements">;
}

type SkillSchemas = Record<string, Pick<Skill, "input" | "output">>;

const MODES = ["text/plain", "application/json", "application/octet-stream"];

/** A2A has no place for a skill's schemas, so they ride in the extension's parameters. */
export function cardOf({ name, description, skills, version, url, security }: CardFacts): AgentCard {
  const schemas: SkillSchemas = {};
  for (const { id, input, output } of skills) if (input || output) schemas[id] = { input, output };
  const extension = {
    uri: EXTENSION,
    description: "Budgets, timeline, sources, usage and verdicts.",
    ...(Object.keys(schemas).length > 0 && { params: { skills: schemas } }),
  };
  return {
    name,
    description,
    version,
    supportedInterfaces: [{ url: `${url}/`, protocolBinding: "JSONRPC", protocolVersion: "1.0" }],
    capabilities: { streaming: true, extensions: [extension] },
    ...security,
    defaultInputModes: MODES,
    defaultOutputModes: MODES,
    skills: skills.map(({ input, output, ...skill }) => skill),
  };
}

export function skillsOf({ skills, capabilities }: AgentCard): Skill[] {
  const schemas = capabilities.extensions?.find(({ uri }) => uri === EXTENSION)?.params?.skills as
    | SkillSchemas
    | undefined;
  return skills.map(({ id, name, description, tags = [], examples }) => ({
    ...{ id, name, description, tags, examples },
    ...schemas?.[id],
  }));
}
