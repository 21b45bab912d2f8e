import type { AgentContext } from "../../core/agent/context.ts";
import type { Probe } from "../../core/agent/define-agent.ts";
import { problemOf } from "../../core/errors.ts";
import { python } from "../../sandbox/toolchains.ts";
import { McpConnection } from "../../services/mcp/connection.ts";
import type { AssistantOptions } from "./role.ts";

const TIMEOUT_MS = 60_000;

async function probe(subject: string, find: () => Promise<string>): Promise<Probe> {
  try {
    return { subject, ok: true, detail: await find() };
  } catch (error) {
    return { subject, ok: false, detail: problemOf(error) };
  }
}

export async function listedOnce(server: McpConnection): ReturnType<McpConnection["tools"]> {
  try {
    return await server.tools(AbortSignal.timeout(TIMEOUT_MS));
  } finally {
    await server.close();
  }
}

async function toolNames(server: McpConnection): Promise<string> {
  return (await listedOnce(server)).map(({ name }) => name).join(", ");
}

async function runPython(context: AgentContext): Promise<string> {
  const toolchain = await python();
  const { exitCode, output } = await context.sandbox.run({
    command: [toolchain.executable, "-c", "pass"],
    toolchains: [toolchain],
  });
  if (exitCode !== 0) throw new Error(`Python does not start in the sandbox: ${output}`);
  return `Python ${toolchain.version}`;
}

export function probeTools({ mcp, tools }: AssistantOptions, context: AgentContext): Promise<Probe[]> {
  const servers = Object.entries(mcp).map(([name, settings]) =>
    probe(`MCP server ${name}`, () => toolNames(new McpConnection(name, settings, context.dir))),
  );
  return Promise.all([
    ...servers,
    ...(tools.includes("run_code") ? [probe("run_code", () => runPython(context))] : []),
  ]);
}
