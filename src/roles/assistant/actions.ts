import type { AgentContext } from "../../core/agent/context.ts";
import type { ActionKind } from "../../core/policy/action.ts";
import { type AssistantOptions, isModule } from "./role.ts";
import { handoffTo } from "./tools/handoff.ts";
import { MEMORY_TOOLS } from "./tools/memory.ts";
import { moduleTools } from "./tools/modules.ts";
import { askOf } from "./tools/peers.ts";
import { READ_FILE } from "./tools/read-file.ts";
import { RUN_CODE } from "./tools/run-code.ts";
import { WEB_SEARCH } from "./tools/web-search.ts";

/** The tools that need no MCP server. */
export async function localActions(tools: readonly string[], context: AgentContext): Promise<ActionKind[]> {
  const builtIn: Record<string, readonly ActionKind[]> = {
    web_search: [WEB_SEARCH],
    run_code: [RUN_CODE],
    handoff: context.calls.map(({ name }) => handoffTo(name, context)),
    peers: context.calls.map(({ name }) => askOf(name, context)),
    memory: MEMORY_TOOLS,
  };
  const listed = tools.map((tool) => (isModule(tool) ? moduleTools(context.dir, tool) : (builtIn[tool] ?? [])));
  return (await Promise.all(listed)).flat();
}

/** Every tool that it may offer its model. */
export async function assistantActions({ tools, mcp }: AssistantOptions, context: AgentContext): Promise<ActionKind[]> {
  const { McpConnection } = await import("../../services/mcp/connection.ts");
  const { listedOnce } = await import("./probe.ts");
  const served = Object.entries(mcp).map(async ([name, settings]) => {
    const server = new McpConnection(name, settings, context.dir);
    return (await listedOnce(server)).map((tool) => server.actionOf(tool));
  });
  return [...(await Promise.all([localActions(tools, context), ...served])).flat(), READ_FILE];
}
