import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { AIMessage, type BaseMessage, ToolMessage } from "@langchain/core/messages";
import type { ChatResult } from "@langchain/core/outputs";
import type { ChatMessage, Generation } from "../../core/model.ts";

type Answer = (messages: ChatMessage[]) => Promise<Pick<Generation, "text" | "toolCalls">>;

function chatMessageOf(message: BaseMessage): ChatMessage {
  const { text } = message;
  if (ToolMessage.isInstance(message)) return { role: "tool", text, toolCallId: message.tool_call_id };
  if (!AIMessage.isInstance(message)) return { role: "user", text };
  const toolCalls = message.tool_calls?.map(({ id = "", name, args }) => ({ id, name, input: args }));
  return { role: "assistant", text, toolCalls };
}

/** Lets LangChain's agent use `task.generate` as its model. The tools are already in that call's prompt. */
export class TaskModel extends BaseChatModel {
  readonly #answer: Answer;

  constructor(answer: Answer) {
    super({});
    this.#answer = answer;
  }

  _llmType(): string {
    return "a2a-team";
  }

  override bindTools(): this {
    return this;
  }

  async _generate(messages: BaseMessage[]): Promise<ChatResult> {
    const { text, toolCalls } = await this.#answer(messages.map(chatMessageOf));
    const calls = toolCalls.map(({ id, name, input }) => ({ id, name, args: input, type: "tool_call" as const }));
    return { generations: [{ text, message: new AIMessage({ content: text, tool_calls: calls }) }] };
  }
}
