import type { LanguageModelV3FinishReason } from "@ai-sdk/provider";

export type Stop = "finished" | "length" | "context" | "declined" | "bad call" | "error" | "unknown";

/** The providers' own words, which say more than the AI SDK's. A compatible server may pass on any of them. */
const WORDS: [RegExp, Stop][] = [
  [/context|model_length/i, "context"],
  [/^(length|max_(output_)?tokens)$/i, "length"],
  [/refus|filter|recitation|safety|block|prohibited|spii|guardrail|sensitive/i, "declined"],
  [/^(malformed_function_call|unexpected_tool_call)$/i, "bad call"],
  [/error|abort|insufficient_system_resource/i, "error"],
  [/^(stop|stop_sequence|end|end_turn|eos|eos_token|complete|tool_calls?|tool_use|function_call)$/i, "finished"],
];

const UNIFIED: Partial<Record<LanguageModelV3FinishReason["unified"], Stop>> = {
  stop: "finished",
  "tool-calls": "finished",
  length: "length",
  error: "error",
};

export function stopOf({ unified, raw = "" }: LanguageModelV3FinishReason): Stop {
  if (unified === "content-filter") return "declined";
  return WORDS.find(([pattern]) => pattern.test(raw))?.[1] ?? UNIFIED[unified] ?? "unknown";
}
