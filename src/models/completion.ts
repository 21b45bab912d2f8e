/** Decides whether a reply that has ended is an answer or a failure, by the reason for which it stopped. */

import type { LanguageModelV3FinishReason } from "@ai-sdk/provider";
import { messageOf } from "../core/errors.ts";
import { newId } from "../core/ids.ts";
import type { Completion } from "../core/model/model.ts";
import { ModelError } from "../core/model/model-error.ts";
import type { ModelSettings } from "../core/model/providers.ts";
import type { Bilingual } from "../core/text/language.ts";
import { contextFull, failureOf } from "./failures.ts";
import { originOf, providerDataOf } from "./provider-data.ts";
import type { StreamedReply } from "./streamed-reply.ts";

type Stop = "finished" | "length" | "context" | "declined" | "bad call" | "error" | "unknown";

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

function stopOf({ unified, raw = "" }: LanguageModelV3FinishReason): Stop {
  if (unified === "content-filter") return "declined";
  return WORDS.find(([pattern]) => pattern.test(raw))?.[1] ?? UNIFIED[unified] ?? "unknown";
}

export function completionOf(settings: ModelSettings, reply: StreamedReply, warnings: Bilingual[]): Completion {
  const { name } = settings;
  const { text, toolCalls, invalidToolCalls, tokens, stop: reason } = reply;
  const charged = reply.hasOutput || tokens ? { tokens } : undefined;
  // Some compatible servers give no reason, and their usage then shows that they finished.
  const onlyLacksReason = !!tokens?.outputTokens && /without a finish reason/.test(messageOf(reply.error));
  const hasReason = reason && (reason.raw !== undefined || !["other", "error"].includes(reason.unified));
  if (!onlyLacksReason && (reply.error || !hasReason)) {
    const cause = reply.error ?? "the response ended before the model had finished";
    throw failureOf(settings, cause, reply.hasOutput ? charged : undefined);
  }
  const stop = hasReason ? stopOf(reason) : "finished";
  const given = reason?.raw ?? reason?.unified;
  const named = `it stopped with "${given}"`;
  if (stop === "context") throw contextFull(name, named, charged);
  if (stop === "error") throw failureOf(settings, named, charged);
  if (stop === "declined") {
    const word = reason?.raw && reason.raw !== "stop" ? reason.raw : "refusal";
    const message = `${name} declined to answer, or its provider blocked it: it stopped with "${word}".`;
    throw new ModelError("model_refused", message, { hint: "Change the request, or use another model.", charged });
  }
  if (stop === "unknown") {
    warnings.push({
      en: `${name}'s answer may be incomplete: ${named}.`,
      ko: `${name}의 답변이 완전하지 않을 수 있습니다. 중단 사유: "${given}"`,
    });
  }
  const ignored = reply.ignored.map((setting) => ({
    en: `${name} does not take ${setting}, which was left out.`,
    ko: `${name} 모델이 받지 않는 설정이어서 뺐습니다: ${setting}`,
  }));
  const lostCall = stop === "bad call" || (reason?.unified === "tool-calls" && toolCalls.length === 0);
  if (lostCall && invalidToolCalls.length === 0) invalidToolCalls.push({ id: newId(), name: "", arguments: "" });
  return {
    text,
    toolCalls,
    truncated: stop === "length",
    tokens,
    warnings: [...warnings, ...ignored],
    providerData: providerDataOf(reply.parts, originOf(settings)),
    invalidToolCalls: invalidToolCalls.length > 0 ? invalidToolCalls : undefined,
  };
}
