/** A task's own model calls, folded from its events: the prompt log has what was sent, and the journal the reply. */

import type { ErrorInfo } from "../errors.ts";
import type { Generation, TokenCount, ToolDefinition } from "../model/model.ts";
import type { LoggedEvent } from "./events.ts";
import { type PromptEntry, promptsIn } from "./prompt-log.ts";

/** One item of what `show --prompts --json` prints. */
export interface ModelCall {
  /** That of its `model_started` in the timeline. */
  id: string;
  step: string | null;
  agent: string;
  model: string;
  /** ISO 8601. */
  startedAt: string;
  /** Empty for a call whose prompt was not kept. */
  messages: Exclude<PromptEntry, { role: "tools" }>[];
  tools: ToolDefinition[];
  /** Null if the call failed or was cut off. */
  reply: Pick<Generation, "text" | "toolCalls"> | null;
  error: ErrorInfo | null;
  tokens: TokenCount | null;
  costUsd: number | null;
}

export function modelCallsIn(
  events: readonly LoggedEvent[],
  agent: string,
  stepOf: (key: string | undefined) => string | null,
): ModelCall[] {
  const prompts = promptsIn(events);
  const calls = new Map<string, ModelCall>();
  const keys = new Map<string, string | undefined>();
  /** An operation may try several times. Its outcome is that of its last call. */
  const lastCalls = new Map<string | undefined, ModelCall>();
  for (const event of events) {
    const activity = event.type === "activity_reported" ? event.activity : undefined;
    if (event.type === "prompt_recorded") keys.set(event.id, event.key);
    else if (activity?.type === "model_started") {
      const { id, model } = activity;
      const entries = prompts.get(id) ?? [];
      const call: ModelCall = {
        id,
        step: stepOf(keys.get(id)),
        agent,
        model,
        startedAt: new Date(event.at).toISOString(),
        messages: entries.filter((entry) => entry.role !== "tools"),
        tools: entries.flatMap((entry) => (entry.role === "tools" ? entry.tools : [])),
        reply: null,
        error: null,
        tokens: null,
        costUsd: null,
      };
      calls.set(id, call);
      lastCalls.set(keys.get(id), call);
    } else if (activity?.type === "model_finished") {
      const { tokens = null, costUsd = null } = activity;
      Object.assign(calls.get(activity.id) ?? {}, { tokens, costUsd });
    } else if (event.type === "reply_refused") {
      Object.assign(lastCalls.get(event.key) ?? {}, { reply: { text: event.text, toolCalls: [] } });
    } else if (event.type === "operation_finished") {
      const call = lastCalls.get(event.key);
      const reply = event.outcome.value as Generation | undefined;
      if (call && reply) call.reply = { text: reply.text, toolCalls: reply.toolCalls };
      else if (call) call.error = event.outcome.error ?? null;
    }
  }
  return [...calls.values()];
}
