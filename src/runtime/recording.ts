import type { LoggedEvent, Outcome } from "../core/events.ts";

export interface Started {
  label: string;
  /** How far into its attempt the function asked for it. */
  afterMs: number;
}

/** What earlier attempts left in the journal. */
export class Recording {
  readonly started: Map<string, Started> = new Map();
  /** In the order in which they first finished. */
  readonly finished: Map<string, Outcome> = new Map();
  /** What a failed run, of which this one is a retry, had done. */
  readonly inherited: Map<string, { outcome?: Outcome; childTask?: string }> = new Map();
  /** How often each operation has been forgotten in order to try it again. */
  readonly tries: Map<string, number> = new Map();
  readonly childTasks: Map<string, string> = new Map();

  constructor(events: readonly LoggedEvent[]) {
    let attemptAt = 0;
    for (const event of events) {
      if (event.type === "attempt_started") attemptAt = event.at;
      else if (event.type === "operation_started") {
        this.started.set(event.key, { label: event.label, afterMs: event.at - attemptAt });
      } else if (event.type === "operation_finished") this.finished.set(event.key, event.outcome);
      else if (event.type === "operation_inherited") this.inherited.set(event.key, event);
      else if (event.type === "child_attached") this.childTasks.set(event.key, event.taskId);
      else if (event.type === "retry_scheduled" && event.forget) {
        this.finished.delete(event.forget);
        this.tries.set(event.forget, (this.tries.get(event.forget) ?? 0) + 1);
      }
    }
  }
}
