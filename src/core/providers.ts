import type { Price } from "./model.ts";

/** Each provider, with the variables that may hold its key. */
export const PROVIDER_KEYS = {
  openai: ["OPENAI_API_KEY"],
  anthropic: ["ANTHROPIC_API_KEY"],
  google: ["GOOGLE_API_KEY", "GEMINI_API_KEY"],
  ollama: [],
} as const satisfies Record<string, readonly string[]>;

export type Provider = keyof typeof PROVIDER_KEYS;

/** One model, as the team file gives it. */
export interface ModelSettings {
  /** `provider/name`, or `none`. */
  name: string;
  url?: string;
  key?: string;
  price?: Price;
  max_output_tokens?: number;
  retries?: number;
}

export function splitModelName(text: string): { provider: Provider; model: string } {
  const slash = text.indexOf("/");
  return { provider: text.slice(0, slash) as Provider, model: text.slice(slash + 1) };
}
