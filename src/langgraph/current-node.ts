import { getConfig } from "@langchain/langgraph";
import type { GraphNode } from "../core/agent/graph-node.ts";
import { derivedId } from "../core/ids.ts";

/** LangGraph's count of the `interrupt()` calls that a node has come to, less one, and the answers that it has. */
type Scratchpad = { interruptCounter: number; resume: unknown[] };

/** The run of a node that the calling code is inside of. */
export function currentNode(): GraphNode | undefined {
  const configurable = getConfig()?.configurable;
  const scratchpad: Scratchpad | undefined = configurable?.__pregel_scratchpad;
  if (!scratchpad) return undefined;
  return {
    id: derivedId(configurable?.checkpoint_ns).slice(0, 16),
    hasAnswerAhead: scratchpad.resume.length > scratchpad.interruptCounter + 1,
  };
}
