import type { JsonObject } from "../json.ts";
import type { Price } from "./model.ts";

/** Each provider, with the variables that may hold its key. */
export const PROVIDER_KEYS = {
  openai: ["OPENAI_API_KEY"],
  anthropic: ["ANTHROPIC_API_KEY"],
  google: ["GOOGLE_API_KEY", "GEMINI_API_KEY"],
  ollama: [],
} as const satisfies Record<string, readonly string[]>;

export type Provider = keyof typeof PROVIDER_KEYS;

/** What `init` writes and hints suggest: each provider's current model for everyday work. */
export const DEFAULT_MODELS = ["openai/gpt-6-luna", "anthropic/claude-haiku-5-5", "google/gemini-3.8-flash"] as const;

/** The name of a model that a module exports. */
export const MODEL_MODULE = /^(\.{1,2}[\\/]|\/|[A-Za-z]:[\\/]).*\.[cm]?[jt]s$/;

/** One model, as the team file gives it. */
export interface ModelSettings {
  /** `provider/name`, the path of a module, or `none`. */
  name: string;
  url?: string;
  key?: string;
  price?: Price;
  max_output_tokens?: number;
  /** Its window, in tokens. */
  context?: number;
  options?: JsonObject;
  retries?: number;
  /** In milliseconds. */
  timeout?: number;
  /** Set by `eval`, and never by the team file. */
  tape?: Tape | undefined;
}

/** The folder in which a model's replies are kept, or from which they are played back. */
export interface Tape {
  mode: "record" | "replay";
  dir: string;
}

export function splitModelName(text: string): { provider: Provider; model: string } {
  const slash = text.indexOf("/");
  return { provider: text.slice(0, slash) as Provider, model: text.slice(slash + 1) };
}

/** The variables that may hold this model's key. A module finds its own. */
export function keyVariablesOf(name: string): readonly string[] {
  return PROVIDER_KEYS[splitModelName(name).provider] ?? [];
}
