import { join } from "node:path";
import type { Slice } from "../../config/slice.ts";
import type { Agent, Peer } from "../../core/agent/agent.ts";
import { type AgentDefinition, isAgentDefinition } from "../../core/agent/define-agent.ts";
import { messageOf, TeamError } from "../../core/errors.ts";
import { isObject } from "../../core/json.ts";
import { findModule, importModule } from "../../core/modules/import-module.ts";
import type { Logger } from "../../core/redaction/logger.ts";
import type { Graph } from "../../langgraph/graph-agent.ts";
import { ROLES } from "../../roles/index.ts";
import type { RoleContext, RoleInstance } from "../../roles/role.ts";
import type { Store } from "../../store/store.ts";
import { originOf } from "../slices.ts";
import { definedAgent, requireNoOptions } from "./defined-agent.ts";

export interface AgentCode extends RoleInstance {
  checkpointed?: boolean;
  revision?: number | undefined;
  /** What its card says, where its code has a word in that. */
  card?: Pick<Peer, "description" | "skills">;
  /** Throws if a request's data cannot be taken. */
  checkInput?: ((data: unknown) => Promise<unknown>) | undefined;
}

export function dataDirOf({ stateDir, name }: Pick<Slice, "stateDir" | "name">): string {
  return join(stateDir, "agents", name);
}

export function roleContext(slice: Slice, logger: Logger): RoleContext {
  return { slice, dataDir: dataDirOf(slice), logger };
}

async function moduleAgent(slice: Slice, file: string, store: Store): Promise<AgentCode> {
  const { name, dir } = slice;
  const hint = `Its default export must be an async function that takes a task, a defineAgent, or a compiled LangGraph graph.`;
  let exported: unknown;
  try {
    exported = (await importModule((await findModule(dir, file)) ?? file)).default;
  } catch (error) {
    throw new TeamError("agent_invalid", `${file} (agents.${name}.run) cannot be loaded: ${messageOf(error).trim()}`, {
      hint: "Correct the module, or install what it imports.",
    });
  }
  if (isAgentDefinition(exported)) return givenAgent(slice, exported);
  requireNoOptions(slice);
  if (typeof exported === "function") return { agent: exported as Agent };
  // LangChain's createAgent wraps its graph.
  const graph = [exported, isObject(exported) && exported.graph].find((found) => isObject(found) && found.lg_is_pregel);
  if (graph) {
    const { graphAgent } = await import("../../langgraph/graph-agent.ts");
    return { agent: graphAgent(graph as Graph, store.records), checkpointed: true };
  }
  throw new TeamError("agent_invalid", `${file} (agents.${name}.run) exports no agent.`, { hint });
}

/** An agent that a program hands over in place of a module. */
export async function givenAgent(slice: Slice, agent: Agent | AgentDefinition): Promise<AgentCode> {
  return isAgentDefinition(agent) ? definedAgent(agent, slice, dataDirOf(slice)) : { agent };
}

/** The function behind an agent: its role, its module, or a relay to its address. */
export async function agentCode(slice: Slice, store: Store, logger: Logger): Promise<AgentCode> {
  const { settings, name } = slice;
  const role = ROLES[settings.role ?? ""];
  if (role) return role.create(settings, roleContext(slice, logger));
  if (settings.run) return moduleAgent(slice, settings.run, store);
  return { agent: (task) => task.call(originOf(name), task.input, { skill: task.skill, stream: true }) };
}
