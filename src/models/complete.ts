import {
  AIMessage,
  type AIMessageChunk,
  type BaseMessage,
  HumanMessage,
  SystemMessage,
  ToolMessage,
} from "@langchain/core/messages";
import { TeamError } from "../core/errors.ts";
import { newId } from "../core/ids.ts";
import type { ChatMessage, Completion, Model, Prompt } from "../core/model.ts";
import type { ModelSettings } from "../core/providers.ts";
import { backoffMs, sleep } from "../core/waiting.ts";
import { refusalOf, retryAfterMs } from "./failures.ts";
import { clientFor } from "./providers.ts";

const DEFAULT_RETRIES = 2;
/** A provider that asks for a longer wait is treated as unavailable, so that the next model gets its turn. */
const MAX_RETRY_AFTER_MS = 60_000;

type Options = Parameters<Model["complete"]>[1];

/** One model call. A request that was refused is retried; one that broke off is not, since it was paid for. */
export async function complete(
  settings: ModelSettings,
  prompt: Prompt,
  { signal, onText }: Options,
): Promise<Completion> {
  const { chat, options } = await clientFor(settings, prompt);
  const tools = prompt.tools?.map(({ name, description, input }) => ({
    type: "function",
    function: { name, description, parameters: input },
  }));
  const runnable = tools?.length && chat.bindTools ? chat.bindTools(tools) : chat;
  for (let failures = 0; ; failures += 1) {
    let whole: AIMessageChunk | undefined;
    try {
      // Empty callbacks keep a surrounding LangGraph run from streaming or metering this call a second time.
      for await (const chunk of await runnable.stream(messagesOf(prompt), { ...options, signal, callbacks: [] })) {
        whole = whole?.concat(chunk) ?? chunk;
        if (chunk.text) onText(chunk.text);
      }
      if (whole && stopReason(whole)) return completionOf(whole);
      throw new Error("the response ended before the model had finished");
    } catch (error) {
      signal.throwIfAborted();
      if (whole) {
        const hint = "Try again, or list a second model.";
        throw new TeamError("model_interrupted", `${settings.name} broke off its answer.`, {
          hint,
          transient: true,
          cause: error,
        });
      }
      const refusal = refusalOf(settings, error);
      const waitMs = retryAfterMs(error) ?? backoffMs(failures, 500, 8000);
      if (!refusal.transient || failures >= (settings.retries ?? DEFAULT_RETRIES) || waitMs > MAX_RETRY_AFTER_MS)
        throw refusal;
      await sleep(waitMs, signal);
    }
  }
}

function messageOf(message: ChatMessage): BaseMessage {
  if (message.role === "user") return new HumanMessage(message.text);
  if (message.role === "tool") return new ToolMessage({ content: message.text, tool_call_id: message.toolCallId });
  const calls = message.toolCalls?.map(({ id, name, input }) => ({ id, name, args: input }));
  return new AIMessage({ content: message.text, tool_calls: calls });
}

/** The schema is also said in words, since not every provider can enforce one. */
function messagesOf({ system, schema, messages = [], text }: Prompt): BaseMessage[] {
  const format =
    schema && `Answer with one JSON value and nothing else. It must fit this JSON Schema:\n${JSON.stringify(schema)}`;
  const instruction = [system, format].filter(Boolean).join("\n\n");
  return [
    ...(instruction ? [new SystemMessage(instruction)] : []),
    ...messages.map(messageOf),
    ...(text === undefined ? [] : [new HumanMessage(text)]),
  ];
}

/** Why the model stopped. Some compatible servers give no reason, and their usage then shows that they finished. */
function stopReason(message: AIMessageChunk): string | undefined {
  const said: Record<string, unknown> = { ...message.additional_kwargs, ...message.response_metadata };
  const reason = said.finish_reason ?? said.stop_reason ?? said.finishReason ?? said.done_reason;
  if (reason) return String(reason);
  return said.model_provider !== "anthropic" && message.usage_metadata?.output_tokens ? "stop" : undefined;
}

function completionOf(message: AIMessageChunk): Completion {
  const usage = message.usage_metadata;
  const truncated = /length|max_tokens/i.test(stopReason(message) ?? "");
  const calls = [...(message.tool_calls ?? []), ...(truncated ? (message.invalid_tool_calls ?? []) : [])];
  // Gemini counts its reasoning in the total only, and charges for it as output.
  const outputTokens = usage && Math.max(usage.output_tokens, usage.total_tokens - usage.input_tokens);
  return {
    text: message.text,
    toolCalls: calls.map(({ id, name = "", args }) => ({
      id: id ?? newId(),
      name,
      input: typeof args === "object" ? args : {},
    })),
    truncated,
    tokens: usage?.total_tokens ? { inputTokens: usage.input_tokens, outputTokens: outputTokens ?? 0 } : undefined,
  };
}
