import type { Skill } from "../core/agent/agent.ts";
import { type AgentCard, type AgentInterface, EXTENSION } from "../core/task/wire.ts";

export interface CardFacts {
  name: string;
  description: string;
  skills: readonly Skill[];
  version: string;
  /** The agent's public address, with no slash at its end. */
  url: string;
  grpcPort?: number | undefined;
  security: Pick<AgentCard, "securitySchemes" | "securityRequirements">;
}

type SkillSchemas = Record<string, Pick<Skill, "input" | "output">>;

const MODES = ["text/plain", "application/json", "application/octet-stream"];

/** In the order of preference. */
function interfacesOf(url: string, grpcPort: number | undefined): AgentInterface[] {
  const http = (protocolVersion: string): AgentInterface[] => [
    { url: `${url}/`, protocolBinding: "JSONRPC", protocolVersion },
    { url: `${url}/rest`, protocolBinding: "HTTP+JSON", protocolVersion },
  ];
  const grpc = grpcPort && {
    url: `${new URL(url).hostname}:${grpcPort}`,
    protocolBinding: "GRPC",
    protocolVersion: "1.0",
  };
  return [...http("1.0"), ...(grpc ? [grpc] : []), ...http("0.3")];
}

/** A2A has no place for a skill's schemas, so they ride in the extension's parameters. */
export function cardOf({ name, description, skills, version, url, grpcPort, security }: CardFacts): AgentCard {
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
    supportedInterfaces: interfacesOf(url, grpcPort),
    capabilities: { streaming: true, pushNotifications: true, extendedAgentCard: true, extensions: [extension] },
    ...security,
    defaultInputModes: MODES,
    defaultOutputModes: MODES,
    skills: skills.map(({ input, output, private: isPrivate, ...skill }) => skill),
  };
}

export function skillsOf({ skills, capabilities }: AgentCard): Skill[] {
  const schemas = capabilities.extensions?.find(({ uri }) => uri === EXTENSION)?.params?.skills as
    | SkillSchemas
    | undefined;
  return skills.map(({ id, name, description, tags = [], examples }) => ({
    id,
    name,
    description,
    tags,
    examples,
    ...schemas?.[id],
  }));
}
