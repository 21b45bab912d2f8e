import type {
  LanguageModelV3FinishReason,
  LanguageModelV3StreamPart,
  LanguageModelV3Usage,
  SharedV3ProviderMetadata,
} from "@ai-sdk/provider";
import { newId } from "../core/ids.ts";
import { isObject, type JsonObject } from "../core/json.ts";
import type { CallTokens, InvalidToolCall, Prompt, ToolCall } from "../core/model/model.ts";
import type { AssistantPart } from "./provider-data.ts";

type Written = { type: "text" | "reasoning"; text: string; providerOptions?: SharedV3ProviderMetadata };

/** A model of AI SDK 5 gives its counts flat. */
type FlatUsage = { inputTokens?: number; outputTokens?: number; totalTokens?: number; cachedInputTokens?: number };

function tokensOf(usage: LanguageModelV3Usage | FlatUsage): CallTokens | undefined {
  if (typeof usage.inputTokens !== "object") {
    const { inputTokens = 0, outputTokens = 0, totalTokens = 0, cachedInputTokens } = usage as FlatUsage;
    // Gemini counts its reasoning in the total only, and charges for it as output.
    return counted(inputTokens, Math.max(outputTokens, totalTokens - inputTokens), cachedInputTokens);
  }
  const { inputTokens: input, outputTokens: output } = usage as LanguageModelV3Usage;
  return counted(input.total ?? 0, output.total ?? 0, input.cacheRead, input.cacheWrite);
}

function counted(inputTokens: number, outputTokens: number, read?: number, written?: number): CallTokens | undefined {
  if (inputTokens + outputTokens === 0) return undefined;
  return { inputTokens, outputTokens, cacheReadTokens: read || undefined, cacheWriteTokens: written || undefined };
}

/** Arguments are never mended: `{"count":25` may have been going to be 2500. */
function inputOf(written: string, schema: JsonObject | undefined): JsonObject | undefined {
  if (written.trim() === "") return Array.isArray(schema?.required) && schema.required.length > 0 ? undefined : {};
  try {
    const input: unknown = JSON.parse(written);
    return isObject(input) ? (input as JsonObject) : undefined;
  } catch {
    return undefined;
  }
}

/** A model's reply, as its stream has given it so far. */
export class StreamedReply {
  readonly parts: AssistantPart[] = [];
  readonly toolCalls: ToolCall[] = [];
  readonly invalidToolCalls: InvalidToolCall[] = [];
  /** Settings of the prompt that the provider left out. */
  readonly ignored: string[] = [];
  text = "";
  stop: LanguageModelV3FinishReason | undefined;
  tokens: CallTokens | undefined;
  /** The first error that the stream told of. */
  error: unknown;
  readonly #prompt: Prompt;
  readonly #onText: (chunk: string) => void;
  readonly #open = new Map<string, Written>();
  /** The names of calls that have begun and not ended, by their ids. */
  readonly #begunCalls = new Map<string, string>();

  constructor(prompt: Prompt, onText: (chunk: string) => void) {
    this.#prompt = prompt;
    this.#onText = onText;
  }

  get hasOutput(): boolean {
    return this.#begunCalls.size > 0 || this.parts.some((part) => part.type !== "text" || part.text !== "");
  }

  add(event: LanguageModelV3StreamPart): void {
    switch (event.type) {
      case "stream-start":
        for (const warning of event.warnings) if (warning.type === "unsupported") this.ignored.push(warning.feature);
        return;
      case "text-start":
      case "text-delta":
      case "text-end":
        return this.#write("text", event);
      case "reasoning-start":
      case "reasoning-delta":
      case "reasoning-end":
        return this.#write("reasoning", event);
      case "tool-input-start":
        if (!event.providerExecuted) this.#begunCalls.set(event.id, event.toolName);
        return;
      case "tool-call":
        this.#begunCalls.delete(event.toolCallId);
        if (!event.providerExecuted) this.#call(event.toolCallId, event.toolName, event.input, event.providerMetadata);
        return;
      case "error":
        this.error ??= event.error;
        return;
      case "finish": {
        const reason = event.finishReason;
        // A model of AI SDK 5 gives the reason as a word.
        this.stop = typeof reason === "string" ? { unified: reason, raw: reason } : reason;
        this.tokens = tokensOf(event.usage);
        for (const [id, name] of this.#begunCalls) this.#call(id, name, "{", undefined);
      }
    }
  }

  #write(
    type: "text" | "reasoning",
    event: { type: string; id: string; delta?: string; providerMetadata?: SharedV3ProviderMetadata },
  ): void {
    const key = `${type} ${event.id}`;
    let part = event.type.endsWith("-start") ? undefined : this.#open.get(key);
    if (!part) {
      part = { type, text: "" };
      this.#open.set(key, part);
      this.parts.push(part);
    }
    part.text += event.delta ?? "";
    for (const [provider, metadata] of Object.entries(event.providerMetadata ?? {}))
      part.providerOptions = {
        ...part.providerOptions,
        [provider]: { ...part.providerOptions?.[provider], ...metadata },
      };
    if (type !== "text" || !event.delta) return;
    this.text += event.delta;
    this.#onText(event.delta);
  }

  #call(givenId: string, name: string, written: string, providerOptions: SharedV3ProviderMetadata | undefined): void {
    const id = this.#isFresh(givenId) ? givenId : `call_${newId().replaceAll("-", "")}`;
    const input = inputOf(written, this.#prompt.tools?.find((tool) => tool.name === name)?.input);
    if (input) this.toolCalls.push({ id, name, input });
    else this.invalidToolCalls.push({ id, name, arguments: written });
    this.parts.push({ type: "tool-call", toolCallId: id, toolName: name, input, providerOptions });
  }

  /** Some servers give no id, or the same one to every call. */
  #isFresh(id: string): boolean {
    const holds = (turn: { toolCalls?: ToolCall[]; invalidToolCalls?: InvalidToolCall[] }): boolean =>
      [turn.toolCalls, turn.invalidToolCalls].some((calls) => calls?.some((call) => call.id === id));
    const { messages = [] } = this.#prompt;
    return !!id && !holds(this) && !messages.some((message) => message.role === "assistant" && holds(message));
  }
}
