import { TeamError } from "../../core/errors.ts";
import type { ChatMessage, Generation } from "../../core/model.ts";
import { assistantMessage } from "../../core/prompt.ts";
import type { Conversation } from "./prompt.ts";
import { ToolRunner } from "./tool-runner.ts";
import type { Session, Tool } from "./tools/tool.ts";

/** Holds even when the team file lifts the limit on model calls. */
const MAX_TURNS = 200;

/** Runs each turn's tool calls in parallel until the model answers or hands off, and gives its last reply. */
export async function runToolLoop(prompt: Conversation, tools: readonly Tool[], session: Session): Promise<Generation> {
  const runner = new ToolRunner(tools, session);
  const definitions = tools.map(({ name, description, input }) => ({ name, description, input }));
  const messages = [...prompt.messages];
  for (let turn = 0; turn < MAX_TURNS; turn += 1) {
    const reply = await session.task.generate({ system: prompt.system, messages, tools: definitions, stream: true });
    const results = await Promise.all(
      reply.toolCalls.map(
        async (call): Promise<ChatMessage> => ({ role: "tool", text: await runner.run(call), toolCallId: call.id }),
      ),
    );
    if (results.length === 0 || session.handOver) return reply;
    messages.push(assistantMessage(reply), ...results);
  }
  throw new TeamError("tool_loop", `The model was still calling tools after ${MAX_TURNS} turns.`, {
    hint: "Ask for less at once.",
  });
}
