import type { TaskFile } from "../../core/agent/content.ts";
import type { AgentContext } from "../../core/agent/context.ts";
import type { Tool } from "../../core/tools/tool.ts";
import type { McpConnection } from "../../services/mcp/connection.ts";
import { localActions } from "./actions.ts";
import { refuseMisspelt } from "./misspelt.ts";
import { type AssistantOptions, isModule } from "./role.ts";
import { handoffTools } from "./tools/handoff.ts";
import { mcpTools } from "./tools/mcp.ts";
import { MEMORY_TOOLS } from "./tools/memory.ts";
import { moduleTools } from "./tools/modules.ts";
import { peerTools } from "./tools/peers.ts";
import { readFileTool } from "./tools/read-file.ts";
import { runCodeTool } from "./tools/run-code.ts";
import type { Session } from "./tools/tool.ts";
import { webSearchTool } from "./tools/web-search.ts";

export interface Toolbox {
  /** The names of its MCP servers. */
  servers: string[];
  /** `unshown` are the files that the prompt does not hold whole. */
  toolsFor(session: Session, wanted: { servers: string[]; unshown: TaskFile[] }): Promise<Tool[]>;
  close(): Promise<void>;
}

async function connections(mcp: AssistantOptions["mcp"], dir: string): Promise<McpConnection[]> {
  if (Object.keys(mcp).length === 0) return [];
  const { McpConnection } = await import("../../services/mcp/connection.ts");
  return Object.entries(mcp).map(([name, settings]) => new McpConnection(name, settings, dir));
}

export async function openToolbox(
  { tools, search, confirm, mcp }: AssistantOptions,
  context: AgentContext,
): Promise<Toolbox> {
  const own = (await Promise.all(tools.filter(isModule).map((path) => moduleTools(context.dir, path)))).flat();
  const local = await localActions(tools, context);
  /** A flow may name actions of its own, so with one no list is whole. */
  function checkApprovals(served: readonly Tool[]): void {
    if (!own.some(({ flow }) => flow)) refuseMisspelt([...local, ...served], context);
  }
  if (Object.keys(mcp).length === 0) checkApprovals([]);
  const servers = await connections(mcp, context.dir);
  return {
    servers: Object.keys(mcp),
    async toolsFor(session, wanted) {
      const builtIn = [
        ...(search ? [webSearchTool(search, confirm, session)] : []),
        ...(tools.includes("run_code") ? [runCodeTool(session)] : []),
        ...(tools.includes("handoff") ? handoffTools(session) : []),
        ...(tools.includes("peers") ? peerTools(session) : []),
        ...(tools.includes("memory") ? MEMORY_TOOLS : []),
        ...(wanted.unshown.length > 0 ? [readFileTool(wanted.unshown, session)] : []),
        ...own,
      ];
      const names = builtIn.map(({ name }) => name);
      const used = servers.filter(({ name }) => wanted.servers.includes(name));
      const served = await mcpTools(used, names, session);
      if (served.length > 0 && used.length === servers.length) checkApprovals(served);
      return [...builtIn, ...served];
    },
    async close() {
      await Promise.all(servers.map((server) => server.close()));
    },
  };
}
