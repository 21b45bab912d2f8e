import type { Slice } from "../../config/slice.ts";
import type { Agent } from "../../core/agent/agent.ts";
import { type AgentDefinition, defineAgent, isAgentDefinition } from "../../core/agent/define-agent.ts";
import type { GraphNode } from "../../core/agent/graph-node.ts";
import { hasCode, messageOf, TeamError } from "../../core/errors.ts";
import { isObject } from "../../core/json.ts";
import { findModule, importModule } from "../../core/modules/import-module.ts";
import type { Graph } from "../../langgraph/graph-agent.ts";
import type { Records } from "../../store/store.ts";
import { roleOf } from "../load.ts";
import { originOf } from "../slices.ts";

/** An agent's role, what its module exports, or a relay to its address. */
export async function codeOf({ settings, name, dir }: Pick<Slice, "settings" | "name" | "dir">): Promise<unknown> {
  const { run: file } = settings;
  const relay: Agent = (task) => task.call(originOf(name), task.input, { skill: task.skill, stream: true });
  if (!file) return roleOf(settings) ?? relay;
  try {
    return (await importModule((await findModule(dir, file)) ?? file)).default;
  } catch (error) {
    if (hasCode(error, "package_missing")) throw error;
    throw new TeamError("agent_invalid", `${file} (agents.${name}.run) cannot be loaded: ${messageOf(error).trim()}`, {
      hint: (error instanceof TeamError && error.hint) || "Correct the module, or install what it imports.",
    });
  }
}

/** Every kind of agent as a definition. A graph is `checkpointed`: it resumes from its own state, in `records`. */
export async function definitionOf(
  code: unknown,
  { name, settings }: Slice,
  records: Records,
): Promise<AgentDefinition & { checkpointed?: boolean; currentNode?(): GraphNode | undefined }> {
  const running = (agent: Agent): AgentDefinition => defineAgent({ run: (task) => agent(task) });
  if (isAgentDefinition(code)) return code;
  if (typeof code === "function") return running(code as Agent);
  // LangChain's createAgent wraps its graph.
  const graph = [code, isObject(code) && code.graph].find((found) => isObject(found) && found.lg_is_pregel);
  if (graph) {
    const { graphAgent } = await import("../../langgraph/graph-agent.ts");
    const { currentNode } = await import("../../langgraph/current-node.ts");
    return { ...running(graphAgent(graph as Graph, records)), checkpointed: true, currentNode };
  }
  throw new TeamError("agent_invalid", `${settings.run} (agents.${name}.run) exports no agent.`, {
    hint: "Its default export must be an async function that takes a task, a defineAgent, or a compiled LangGraph graph.",
  });
}
