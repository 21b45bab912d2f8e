import type { Json, JsonObject } from "./json.ts";

export type ToolCall = { id: string; name: string; input: JsonObject };

export type ChatMessage =
  | { role: "user"; text: string }
  | { role: "assistant"; text: string; toolCalls?: ToolCall[] }
  | { role: "tool"; text: string; toolCallId: string };

export type ToolDefinition = { name: string; description: string; input: JsonObject };

export interface Prompt {
  system?: string;
  messages?: ChatMessage[];
  /** The last user message, after `messages`. */
  text?: string;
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

export type Generation = {
  text: string;
  data?: Json;
  toolCalls: ToolCall[];
  /** The model that answered, as `provider/name`. */
  model: string;
  /** The output limit cut the text short. */
  truncated: boolean;
};

/** US dollars for a million tokens. */
export type Price = { input: number; output: number };

export type TokenCount = { inputTokens: number; outputTokens: number };

export interface Completion {
  text: string;
  toolCalls: ToolCall[];
  truncated: boolean;
  /** Absent when the provider reported none. */
  tokens?: TokenCount | undefined;
}

export interface Model {
  readonly name: string;
  readonly maxOutputTokens?: number | undefined;
  price(): Promise<Price | undefined>;
  /**
   * Throws a TeamError. `model_interrupted` says that the provider may have charged for the request;
   * every other code says that it was refused.
   */
  complete(prompt: Prompt, options: { signal: AbortSignal; onText(chunk: string): void }): Promise<Completion>;
}

/** The models to try, in order. */
export interface ModelChoice {
  models: Model[];
  /** The list ends in `none`, so that the failure of all is `no_model`. */
  optional: boolean;
  /** Why listed models were left out, such as a missing key. */
  skipped: string[];
}
