import { join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Slice } from "../config/slice.ts";
import type { Agent } from "../core/agent.ts";
import { messageOf, TeamError } from "../core/errors.ts";
import { packagePath } from "../core/installation.ts";
import { isObject } from "../core/json.ts";
import type { Logger } from "../core/logger.ts";
import type { Graph } from "../langgraph/graph-agent.ts";
import { ROLES } from "../roles/index.ts";
import type { RoleContext, RoleInstance } from "../roles/role.ts";
import type { Store } from "../store/store.ts";
import { originOf } from "./slices.ts";

export type AgentCode = RoleInstance & { checkpointed?: boolean };

export function dataDirOf({ stateDir, name }: Pick<Slice, "stateDir" | "name">): string {
  return join(stateDir, "agents", name);
}

export function roleContext(slice: Slice, logger: Logger): RoleContext {
  return { slice, dataDir: dataDirOf(slice), logger };
}

export async function importModule(path: string): Promise<{ default?: unknown }> {
  if (!/\.[cm]?tsx?$/.test(path)) return import(pathToFileURL(path).href);
  const { createJiti } = await import("jiti");
  // The aliases let a team's TypeScript import this package wherever the command is installed.
  const alias = { "a2a-team/langgraph": packagePath("dist/langgraph.js"), "a2a-team": packagePath("dist/index.js") };
  const own = createJiti(path, { alias });
  if (own.esmResolve("@langchain/langgraph", { try: true })) return own.import(path);
  // A folder with no LangGraph of its own gets this package's.
  const langgraph = createJiti(packagePath("package.json")).esmResolve("@langchain/langgraph");
  return createJiti(path, { alias: { ...alias, "@langchain/langgraph": fileURLToPath(langgraph) } }).import(path);
}

async function moduleAgent({ name, dir }: Slice, file: string, store: Store): Promise<AgentCode> {
  const hint = `Its default export must be an async function that takes a task, or a compiled LangGraph graph.`;
  let exported: unknown;
  try {
    exported = (await importModule(resolve(dir, file))).default;
  } catch (error) {
    throw new TeamError("agent_invalid", `${file} (agents.${name}.run) cannot be loaded: ${messageOf(error).trim()}`, {
      hint: "Correct the module, or install what it imports.",
    });
  }
  if (typeof exported === "function") return { agent: exported as Agent };
  // LangChain's createAgent wraps its graph.
  const graph = [exported, isObject(exported) && exported.graph].find((found) => isObject(found) && found.lg_is_pregel);
  if (graph) {
    const { graphAgent } = await import("../langgraph/graph-agent.ts");
    return { agent: graphAgent(graph as Graph, store.records), checkpointed: true };
  }
  throw new TeamError("agent_invalid", `${file} (agents.${name}.run) exports no agent.`, { hint });
}

/** The function behind an agent: its role, its module, or a relay to its address. */
export async function agentCode(slice: Slice, store: Store, logger: Logger): Promise<AgentCode> {
  const { settings, name } = slice;
  const role = ROLES[settings.role ?? ""];
  if (role) return role.create(settings, roleContext(slice, logger));
  if (settings.run) return moduleAgent(slice, settings.run, store);
  return { agent: (task) => task.call(originOf(name), task.input, { skill: task.skill, stream: true }) };
}
