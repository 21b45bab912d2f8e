import { TeamError } from "../../core/errors.ts";
import { isObject, type Json } from "../../core/json.ts";
import type { Completion, Model, Prompt, ToolCall } from "../../core/model/model.ts";
import { promptIdentity } from "../../core/model/prompt.ts";

/** Text, or data to be answered as JSON, or tool calls. */
export type ScriptedReply = string | { data: Json } | { toolCalls: Omit<ToolCall, "id">[] };

export interface ScriptedModel extends Model {
  /** What it was asked, in order. */
  readonly prompts: readonly Prompt[];
  /** How many replies have not been used. */
  readonly unused: number;
}

const CHARS_PER_TOKEN = 4;

function completionOf(reply: ScriptedReply, turn: number): Omit<Completion, "truncated"> {
  if (typeof reply === "string") return { text: reply, toolCalls: [] };
  if ("data" in reply) return { text: JSON.stringify(reply.data), toolCalls: [] };
  return { text: "", toolCalls: reply.toolCalls.map((call, index) => ({ ...call, id: `call-${turn}-${index}` })) };
}

/** A deep copy, since a loop goes on changing what it sent. Files' bytes and functions are shared. */
function snapshotOf<T>(value: T): T {
  if (Array.isArray(value)) return value.map(snapshotOf) as T;
  if (!isObject(value) || value instanceof Uint8Array) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, snapshotOf(item)])) as T;
}

/** A model that gives these replies in order. It fails when asked for more; a test team fails if any is left. */
export function scriptedModel(
  replies: readonly (ScriptedReply | ((prompt: Prompt) => ScriptedReply))[],
): ScriptedModel {
  const prompts: Prompt[] = [];
  return {
    name: "scripted",
    prompts,
    get unused() {
      return Math.max(0, replies.length - prompts.length);
    },
    price: async () => ({ input: 0, output: 0 }),
    async complete(prompt, { onText }) {
      const reply = replies[prompts.push(snapshotOf(prompt)) - 1];
      if (reply === undefined) {
        throw new TeamError(
          "script_exhausted",
          `The scripted model was asked ${prompts.length} times, and has ${replies.length} replies.`,
        );
      }
      const completion = completionOf(typeof reply === "function" ? reply(prompt) : reply, prompts.length);
      for (const word of completion.text.match(/\s*\S+\s*/g) ?? []) onText(word);
      const count = (text: string): number => Math.ceil(text.length / CHARS_PER_TOKEN);
      const tokens = {
        inputTokens: count(JSON.stringify(promptIdentity(prompt))),
        outputTokens: count(completion.text),
      };
      return { ...completion, truncated: false, tokens };
    },
  };
}
