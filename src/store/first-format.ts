/** What the second migration of either store does to the events that 0.1.0 wrote. */

import type { Outcome, TaskEvent } from "../core/task/events.ts";
import { callerData } from "../core/task/extension.ts";
import type { Part } from "../core/task/wire.ts";
import { type NewFile, referringParts } from "./files.ts";

/** An SQL condition for the commits that `FirstFormat` must be shown. */
export const AFFECTED = `(${['"raw":"', '"label":"call ', '"label":"ask ', '"retryOf":']
  .map((text) => `events LIKE '%${text}%'`)
  .join(" OR ")})`;

/** The records that belonged to no task, and so were never pruned. */
export const SHARED_SPACES = "('peers', 'peer-contexts', 'registry-contexts')";

interface Converted {
  events: string;
  files: NewFile[];
  /** The task that this one is the next retry of. */
  retryOf?: string | undefined;
}

/** Takes the files out of commits, which it is given in the order of their tasks. The journal's keys stay. */
export class FirstFormat {
  #task = "";
  /** Only the result of a call or a question holds parts. A step's may merely look as if it did. */
  readonly #keysWithParts = new Set<string>();
  /** Those that had files, which a later retry may have inherited. */
  readonly #keysWithFiles = new Set<string>();
  readonly #retriedBy = new Map<string, string>();

  convert(task: string, stored: string): Converted {
    if (task !== this.#task) this.#keysWithParts.clear();
    this.#task = task;
    const files: NewFile[] = [];
    try {
      const events: TaskEvent[] = JSON.parse(stored);
      const holders = events.flatMap((event) => this.#holdersIn(event) ?? []);
      for (const holder of holders) holder.parts.splice(0, Infinity, ...referringParts(holder.parts, files));
      return { events: JSON.stringify(events), files, retryOf: this.#retryOf(events[0]) };
    } catch {
      // A damaged commit stays as it is, and is named when its task is read.
      return { events: stored, files: [] };
    }
  }

  #holdersIn(event: TaskEvent): { parts: Part[] } | undefined {
    switch (event.type) {
      case "task_submitted":
      case "question_answered":
        return event.message;
      case "artifact_added":
        return event;
      case "task_ended":
        return event.reply;
      case "operation_started":
        if (/^(call|ask) /.test(event.label)) this.#keysWithParts.add(event.key);
        return undefined;
      case "operation_finished":
      case "operation_inherited":
        return event.outcome && this.#holderIn(event.key, event.outcome);
      default:
        return undefined;
    }
  }

  #holderIn(key: string, { value, partial }: Outcome): { parts: Part[] } | undefined {
    if (!value || !(this.#keysWithParts.has(key) || this.#keysWithFiles.has(key))) return partial;
    const holder = Array.isArray(value) ? { parts: value as Part[] } : (value as { parts: Part[] });
    if (holder.parts.some(({ raw }) => raw)) this.#keysWithFiles.add(key);
    return holder;
  }

  /** A task could be retried many times, and those retries now form one chain. */
  #retryOf(first: TaskEvent | undefined): string | undefined {
    let last = first?.type === "task_submitted" ? callerData(first.message).retryOf : undefined;
    while (last && this.#retriedBy.has(last)) last = this.#retriedBy.get(last);
    if (last) this.#retriedBy.set(last, this.#task);
    return last;
  }
}
