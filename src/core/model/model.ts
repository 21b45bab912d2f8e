import type { ReadableFile, TaskFile } from "../agent/content.ts";
import type { Json, JsonObject } from "../json.ts";
import type { AnySchema } from "../schema/schema.ts";
import type { Bilingual } from "../text/language.ts";
import type { Tool } from "../tools/tool.ts";

export type ToolCall = { id: string; name: string; input: JsonObject };

/** A call whose arguments were cut short or are no JSON object. It has no name if the provider kept it back. */
export type InvalidToolCall = { id: string; name: string; arguments: string };

/** What a reply holds beside its text and calls, for the model's next turn. */
export type CarriedOver = {
  /** Reasoning, signatures and the like. It is opaque, and is sent only to the model that made it. */
  providerData?: Json;
  /** These must not be run. The model is told so when the reply is sent back to it. */
  invalidToolCalls?: InvalidToolCall[];
};

export type PromptFile = TaskFile | ReadableFile;

export type AssistantMessage = { role: "assistant"; text: string; toolCalls?: ToolCall[] } & CarriedOver;

export type ChatMessage =
  | { role: "user"; text: string; files?: PromptFile[] }
  | AssistantMessage
  | { role: "tool"; text: string; toolCallId: string; files?: PromptFile[] };

/** Stands for a system message that its reader may not see. */
export const PRIVATE_MESSAGE = "[private]";

export type ToolDefinition = { name: string; description: string; input: JsonObject };

/** A prompt as an agent writes it. Its tools may run, and its schemas may be Standard Schemas. */
export type AgentPrompt<Answer = AnySchema> = Omit<Prompt, "schema" | "tools"> & { schema?: Answer; tools?: Tool[] };

export interface Prompt {
  system?: string;
  messages?: ChatMessage[];
  /** The last user message, after `messages`. */
  text?: string;
  /** Pictures that go with `text`. */
  files?: PromptFile[];
  /** A JSON Schema. The reply is validated against it and given as `data`. */
  schema?: JsonObject;
  tools?: ToolDefinition[];
  /** Streams the reply as this task's answer. */
  stream?: boolean;
  maxOutputTokens?: number;
  temperature?: number;
  /** Names the call in the journal, for a prompt that differs between replays. */
  key?: string;
}

export type Generation = CarriedOver & {
  text: string;
  data?: Json;
  toolCalls: ToolCall[];
  /** Set when a tool ran on the way to this answer. */
  toolsCalled?: boolean;
  /** The model that answered, as the team file names it. */
  model: string;
  /** The output limit cut the text short. */
  truncated: boolean;
};

/** US dollars for a million tokens. Input that is read from or written to a cache costs `input` unless they say. */
export type Price = { input: number; output: number; cache_read?: number; cache_write?: number };

export type TokenCount = { inputTokens: number; outputTokens: number };

/** The counts of one call. Those of the cache are parts of `inputTokens`. */
export type CallTokens = TokenCount & { cacheReadTokens?: number; cacheWriteTokens?: number };

export interface Completion extends CarriedOver {
  text: string;
  toolCalls: ToolCall[];
  truncated: boolean;
  /** Absent when the provider reported none. */
  tokens?: CallTokens | undefined;
  /** What the person should know of this call, such as a setting that the model ignored. */
  warnings?: Bilingual[];
}

export interface CompleteOptions {
  signal: AbortSignal;
  onText(chunk: string): void;
  /** How long the provider may take to send anything, unless the model has a `timeout` of its own. */
  timeoutMs: number;
}

export interface Model {
  readonly name: string;
  readonly maxOutputTokens?: number | undefined;
  /** Its window, if the team file states it. */
  readonly contextTokens?: number | undefined;
  /** How often a passing failure is tried again. */
  readonly retries?: number | undefined;
  /** Some models charge more for each token of a long prompt. */
  price(inputTokens?: number): Promise<Price | undefined>;
  /** One try. Throws a ModelError. */
  complete(prompt: Prompt, options: CompleteOptions): Promise<Completion>;
}

/** The models to try, in order. */
export interface ModelChoice {
  models: Model[];
  /** The list ends in `none`, so that the failure of all is `no_model`. */
  optional: boolean;
  /** Why listed models were left out, such as a missing key. */
  skipped: string[];
}
