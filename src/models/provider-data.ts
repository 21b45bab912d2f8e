/** A reply's `providerData`: the order of its parts, its reasoning, and the provider's metadata on each part. */

import type {
  LanguageModelV3ReasoningPart,
  LanguageModelV3TextPart,
  LanguageModelV3ToolCallPart,
  SharedV3ProviderOptions,
} from "@ai-sdk/provider";
import { derivedId } from "../core/ids.ts";
import type { Json } from "../core/json.ts";
import type { AssistantMessage } from "../core/model/model.ts";
import type { ModelSettings } from "../core/model/providers.ts";

export type AssistantPart = LanguageModelV3TextPart | LanguageModelV3ReasoningPart | LanguageModelV3ToolCallPart;

/** The text and the calls stand in the message itself, and are only pointed to. */
type StoredPart = { providerOptions?: SharedV3ProviderOptions } & (
  | { type: "reasoning"; text: string }
  | { type: "text"; length: number }
  | { type: "tool-call"; id: string }
);

type ProviderData = { origin: string; parts: StoredPart[] };

/** Provider data goes back only to the model and the server that wrote it. */
export function originOf({ name, url }: ModelSettings): string {
  return derivedId(name, url);
}

export function providerDataOf(parts: readonly AssistantPart[], origin: string): Json | undefined {
  if (!parts.some(({ type, providerOptions }) => type === "reasoning" || providerOptions)) return undefined;
  const stored = parts.map((part): StoredPart => {
    const { providerOptions } = part;
    if (part.type === "reasoning") return part;
    if (part.type === "text") return { type: "text", length: part.text.length, providerOptions };
    return { type: "tool-call", id: part.toolCallId, providerOptions };
  });
  return JSON.parse(JSON.stringify({ origin, parts: stored } satisfies ProviderData));
}

/** The message's parts as the model of this origin wrote them, or undefined if it did not. */
export function restoredParts(
  { text, providerData }: AssistantMessage,
  calls: readonly LanguageModelV3ToolCallPart[],
  origin: string | undefined,
): AssistantPart[] | undefined {
  const data = providerData as ProviderData | undefined;
  if (!data || data.origin !== origin) return undefined;
  const unplaced = new Map(calls.map((call) => [call.toolCallId, call]));
  const lastText = data.parts.findLast((part) => part.type === "text");
  // The program may have changed the text, or left out a call.
  let rest = text;
  const parts = data.parts.flatMap((part): AssistantPart | [] => {
    const { providerOptions } = part;
    if (part.type === "reasoning") return part;
    if (part.type === "tool-call") {
      const call = unplaced.get(part.id);
      unplaced.delete(part.id);
      return call ? { ...call, providerOptions } : [];
    }
    const own = part === lastText ? rest : rest.slice(0, part.length);
    rest = rest.slice(own.length);
    return own.trim() ? { type: "text", text: own, providerOptions } : [];
  });
  const firstCall = parts.findIndex(({ type }) => type === "tool-call");
  if (rest.trim()) parts.splice(firstCall < 0 ? parts.length : firstCall, 0, { type: "text", text: rest });
  return [...parts, ...unplaced.values()];
}
