/** What each model call of a task was sent. A message is stored once, and later calls name it by its place. */

import { derivedId } from "../ids.ts";
import type { ChatMessage, Prompt, ToolCall, ToolDefinition } from "../model/model.ts";
import { messageDigest } from "../model/prompt.ts";
import type { EventOf, TaskEvent } from "./events.ts";

/** Files go by their names, and a provider's own reasoning data is left to the journal. */
export type PromptEntry =
  | { role: "system"; text: string }
  | { role: "tools"; tools: ToolDefinition[] }
  | { role: ChatMessage["role"]; text: string; toolCalls?: ToolCall[]; toolCallId?: string; files?: string[] };

function entryOf(message: ChatMessage): PromptEntry {
  if (message.role === "assistant") return { role: message.role, text: message.text, toolCalls: message.toolCalls };
  return { ...message, files: message.files?.map(({ name }) => name) };
}

export class PromptLog {
  /** The place of each stored entry, by its digest. */
  readonly #places = new Map<string, number>();

  constructor(events: readonly TaskEvent[]) {
    for (const event of events) {
      if (event.type === "prompt_recorded") for (const { digest } of event.added) this.#add(digest);
    }
  }

  /** The event for the model call `id`, which the caller must append. */
  record(id: string, { system, tools, messages = [], text, files }: Prompt): EventOf<"prompt_recorded"> {
    const event: EventOf<"prompt_recorded"> = { type: "prompt_recorded", id, added: [], spans: [] };
    const send = (digest: string, entry: () => PromptEntry): void => {
      if (!this.#places.has(digest)) event.added.push({ digest, entry: entry() });
      const place = this.#places.get(digest) ?? this.#add(digest);
      const last = event.spans.at(-1);
      if (last?.[1] === place) last[1] += 1;
      else event.spans.push([place, place + 1]);
    };
    if (system) send(derivedId(system), () => ({ role: "system", text: system }));
    if (tools?.length) send(derivedId(tools), () => ({ role: "tools", tools }));
    const asked: ChatMessage[] = text === undefined && !files ? [] : [{ role: "user", text: text ?? "", files }];
    for (const message of [...messages, ...asked]) send(messageDigest(message), () => entryOf(message));
    return event;
  }

  #add(digest: string): number {
    return this.#places.set(digest, this.#places.size).size - 1;
  }
}

/** Each model call's prompt, by the id of its `model_started`. */
export function promptsIn(events: readonly TaskEvent[]): Map<string, PromptEntry[]> {
  const recorded = events.filter((event) => event.type === "prompt_recorded");
  const entries = recorded.flatMap(({ added }) => added.map(({ entry }) => entry));
  return new Map(recorded.map(({ id, spans }) => [id, spans.flatMap(([from, to]) => entries.slice(from, to))]));
}
