import { HumanMessage, ToolMessage } from "@langchain/core/messages";
import { createAgent, createMiddleware, MiddlewareError } from "langchain";
import { TeamError } from "../../core/errors.ts";
import type { Generation, ToolCall } from "../../core/model.ts";
import type { Conversation } from "./prompt.ts";
import { TaskModel } from "./task-model.ts";
import { ToolRunner } from "./tool-runner.ts";
import type { Session, Tool } from "./tools/tool.ts";

/** Holds even when the team file lifts the limit on model calls. */
const MAX_TURNS = 200;

/** Some servers give every call the same id, and the agent skips a call whose id already has a result. */
function withFreshIds(calls: readonly ToolCall[], used: Set<string>): ToolCall[] {
  return calls.map((call) => {
    const id = call.id && !used.has(call.id) ? call.id : `call_${used.size}_${call.id}`;
    used.add(id);
    return { ...call, id };
  });
}

/**
 * Runs LangChain's agent until the model answers or hands off, and gives the model's last generation.
 * The graph has no checkpointer: the journal replays every model and tool call, which rebuilds its state.
 */
export async function runToolLoop(prompt: Conversation, tools: readonly Tool[], session: Session): Promise<Generation> {
  const { task } = session;
  const runner = new ToolRunner(tools, session);
  const definitions = tools.map(({ name, description, input }) => ({ name, description, input }));
  const ids = new Set<string>();
  const generations: Generation[] = [];

  const model = new TaskModel(async ([, ...exchange]) => {
    if (session.handOver) return { text: "", toolCalls: [] };
    if (generations.length >= MAX_TURNS) {
      throw new TeamError("tool_loop", `The model was still calling tools after ${MAX_TURNS} turns.`, {
        hint: "Ask for less at once.",
      });
    }
    const messages = [...prompt.messages, ...exchange];
    const generation = await task.generate({ system: prompt.system, messages, tools: definitions, stream: true });
    generations.push(generation);
    return { text: generation.text, toolCalls: withFreshIds(generation.toolCalls, ids) };
  });
  const journalled = createMiddleware({
    name: "journalled",
    async wrapToolCall({ toolCall: { id = "", name, args } }) {
      return new ToolMessage({ name, tool_call_id: id, content: await runner.run({ id, name, input: args }) });
    },
  });
  try {
    await createAgent({ model, middleware: [journalled] }).invoke(
      { messages: [new HumanMessage(task.input.text)] },
      { signal: task.signal, recursionLimit: 2 * MAX_TURNS + 2 },
    );
  } catch (error) {
    throw MiddlewareError.isInstance(error) ? error.cause : error;
  }
  return generations.at(-1) as Generation;
}
