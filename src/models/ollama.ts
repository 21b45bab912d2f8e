/**
 * Ollama's own chat API as an AI SDK model. Its OpenAI-compatible API cannot set the window, and the community's
 * provider cannot turn off the silent cutting of a long prompt.
 */

import type { LanguageModelV3CallOptions, LanguageModelV3Message, LanguageModelV3StreamPart } from "@ai-sdk/provider";
import { estimateTokens, PICTURE_TOKENS } from "../core/model/prompt.ts";
import type { Client } from "./clients.ts";
import { httpFailure } from "./failures.ts";

const MIN_WINDOW_TOKENS = 8192;
const ROOM_FOR_OUTPUT_TOKENS = 8192;

interface Server {
  url: string;
  key: string | undefined;
  context: number | undefined;
  fetch: typeof fetch;
}

interface Line {
  error?: string;
  message?: {
    content?: string;
    thinking?: string;
    tool_calls?: { id?: string; function: { name: string; arguments?: unknown } }[];
  };
  done?: boolean;
  done_reason?: string;
  prompt_eval_count?: number;
  eval_count?: number;
}

type Message = { role: string; content: string; images?: string[] } & Record<string, unknown>;

function messagesOf(message: LanguageModelV3Message): Message[] {
  if (message.role === "system") return [message];
  const own = { role: message.role, content: "", thinking: "", images: [] as string[], tool_calls: [] as object[] };
  const results: Message[] = [];
  for (const part of message.content) {
    if (part.type === "text") own.content += part.text;
    if (part.type === "reasoning") own.thinking += part.text;
    if (part.type === "file") own.images.push(String(part.data));
    if (part.type === "tool-call")
      own.tool_calls.push({ id: part.toolCallId, function: { name: part.toolName, arguments: part.input } });
    if (part.type === "tool-result" && "value" in part.output) {
      const content = String(part.output.value);
      results.push({ role: "tool", content, tool_name: part.toolName, tool_call_id: part.toolCallId });
    }
  }
  return message.role === "tool" ? results : [own];
}

/** A power of two, since Ollama loads the model again whenever the window changes. */
function windowFor(messages: Message[], { tools, maxOutputTokens = Infinity }: LanguageModelV3CallOptions): number {
  const words = JSON.stringify([messages.map(({ images, ...rest }) => rest), tools]);
  const pictures = messages.flatMap(({ images = [] }) => images).length;
  const needed = estimateTokens(words) + pictures * PICTURE_TOKENS + Math.min(maxOutputTokens, ROOM_FOR_OUTPUT_TOKENS);
  return Math.max(MIN_WINDOW_TOKENS, 2 ** Math.ceil(Math.log2(needed)));
}

function partsOf(line: Line, windowTokens: number): LanguageModelV3StreamPart[] {
  if (line.error) return [{ type: "error", error: { message: line.error } }];
  const { thinking, content, tool_calls: calls = [] } = line.message ?? {};
  const parts: LanguageModelV3StreamPart[] = [];
  if (thinking) parts.push({ type: "reasoning-delta", id: "thinking", delta: thinking });
  if (content) parts.push({ type: "text-delta", id: "content", delta: content });
  for (const { id = "", function: called } of calls)
    parts.push({
      type: "tool-call",
      toolCallId: id,
      toolName: called.name,
      input: JSON.stringify(called.arguments ?? {}),
    });
  if (!line.done) return parts;
  const { done_reason: reason = "stop", prompt_eval_count: input, eval_count: output } = line;
  const isFull = reason === "length" && (input ?? 0) + (output ?? 0) >= windowTokens - 1;
  const unified = reason === "length" || reason === "stop" ? reason : "other";
  const usage = {
    inputTokens: { total: input, noCache: input, cacheRead: undefined, cacheWrite: undefined },
    outputTokens: { total: output, text: undefined, reasoning: undefined },
  };
  return [...parts, { type: "finish", finishReason: { unified, raw: isFull ? "context_length" : reason }, usage }];
}

export function ollamaModel(modelId: string, { url, key, context, fetch }: Server): Client["model"] {
  return {
    specificationVersion: "v3",
    provider: "ollama",
    modelId,
    async doStream(call) {
      const { think, keep_alive, ...given } = call.providerOptions?.ollama ?? {};
      const messages = call.prompt.flatMap(messagesOf);
      const num_ctx = Number(context ?? given.num_ctx ?? windowFor(messages, call));
      const body = {
        model: modelId,
        messages,
        tools: call.tools?.flatMap((tool) =>
          tool.type === "function"
            ? {
                type: tool.type,
                function: { name: tool.name, description: tool.description, parameters: tool.inputSchema },
              }
            : [],
        ),
        format: call.responseFormat?.type === "json" ? call.responseFormat.schema : undefined,
        options: {
          ...given,
          num_ctx,
          num_predict: call.maxOutputTokens ?? given.num_predict,
          temperature: call.temperature ?? given.temperature,
        },
        think,
        keep_alive,
        stream: true,
        truncate: false,
        shift: false,
      };
      const headers = { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) };
      const response = await fetch(url, {
        method: "POST",
        headers,
        body: JSON.stringify(body),
        signal: call.abortSignal,
      });
      if (!response.ok || !response.body) throw await httpFailure(response);
      let rest = "";
      const parts = new TransformStream<string, LanguageModelV3StreamPart>({
        transform(text, controller) {
          const lines = (rest + text).split("\n");
          rest = lines.pop() ?? "";
          for (const line of lines.filter((found) => found.trim()))
            for (const part of partsOf(JSON.parse(line), num_ctx)) controller.enqueue(part);
        },
        flush(controller) {
          if (rest.trim()) for (const part of partsOf(JSON.parse(rest), num_ctx)) controller.enqueue(part);
        },
      });
      return { stream: response.body.pipeThrough(new TextDecoderStream()).pipeThrough(parts) };
    },
  };
}
