import type { RunnableConfig } from "@langchain/core/runnables";
import type { StructuredToolInterface } from "@langchain/core/tools";
import type { Content, Reply } from "../core/agent/content.ts";
import { loadOptional } from "../core/modules/installation.ts";
import { LANGGRAPH_PACKAGES } from "../core/modules/langgraph-packages.ts";
import { taskOf } from "./node-task.ts";

// A static import would fail before it could say what to install.
const { tool } = await loadOptional("a2a-team/langgraph", LANGGRAPH_PACKAGES, () => import("@langchain/core/tools"));

export interface PeerNodeOptions<State, Update> {
  /** What to send, given the graph's state. */
  input(state: State): string | Content;
  /** The update to the state, given the peer's reply. */
  output(reply: Reply, state: State): Update;
  skill?: string;
}

/** A node that calls a peer, with all that `task.call` guarantees. */
export function peerNode<State, Update>(
  peer: string,
  { input, output, skill }: PeerNodeOptions<State, Update>,
): (state: State, config: RunnableConfig) => Promise<Update> {
  return async (state, config) => output(await taskOf(config).call(peer, input(state), { skill }), state);
}

/** A tool with which a model calls a peer. */
export function peerTool(peer: string, description: string): StructuredToolInterface {
  const request = { type: "string", description: "The whole request, since the agent sees nothing else" } as const;
  return tool(async (input, config) => (await taskOf(config).call(peer, (input as { request: string }).request)).text, {
    name: `ask_${peer}`,
    description,
    schema: { type: "object", properties: { request }, required: ["request"] },
  });
}
