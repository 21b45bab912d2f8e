import { setMaxListeners } from "node:events";
import { TeamError } from "../core/errors.ts";
import type { LoggedEvent, TaskEvent } from "../core/events.ts";
import type { Activity } from "../core/extension.ts";
import { personOf } from "../core/owner.ts";
import type { TaskView } from "../core/task-view.ts";
import { abortable } from "../core/waiting.ts";
import type { Writer } from "./writer.ts";

const DROPPED: TeamError = new TeamError("attempt_dropped", "This attempt no longer runs the task.");

/**
 * One run of an agent's function, as its parts share it. Its view has the attempt's own events
 * at once, before they are committed; nobody outside the attempt ever sees that view.
 */
export class Attempt {
  readonly view: TaskView;
  readonly writer: Writer;
  /** The limit that refused a model call or a hop. It fails the task even if the agent catches it. */
  exhausted: TeamError | undefined;
  readonly #watchers = new Set<() => void>();
  #controller: AbortController | undefined;
  #stopReason: TeamError | undefined;

  constructor(view: TaskView, writer: Writer) {
    this.view = view;
    this.writer = writer;
  }

  get stopped(): boolean {
    return this.#stopReason !== undefined;
  }

  /** Aborts when the attempt stops, for whatever reason. Made on first use, since most tasks never ask. */
  get signal(): AbortSignal {
    if (!this.#controller) {
      this.#controller = new AbortController();
      setMaxListeners(0, this.#controller.signal);
      if (this.#stopReason) this.#controller.abort(this.#stopReason);
    }
    return this.#controller.signal;
  }

  /** The person on whose behalf the task runs. */
  get person(): string {
    return personOf(this.writer.row.owner);
  }

  stop(reason: TeamError = DROPPED): void {
    this.#stopReason ??= reason;
    this.#controller?.abort(reason);
  }

  append(event: TaskEvent): void {
    this.writer.append(event);
    this.see(Object.assign({ seq: this.view.seq, at: Date.now() }, event));
  }

  report(activity: Activity): void {
    this.append({ type: "activity_reported", activity });
  }

  /** Takes in an event, this attempt's own or one that a caller committed. */
  see(event: LoggedEvent): void {
    this.view.apply(event);
    for (const watcher of this.#watchers) watcher();
  }

  /** Resolves once all that was appended is durable, and throws if the attempt has stopped meanwhile. */
  async commit(): Promise<void> {
    await this.writer.committed();
    if (this.#stopReason) throw this.#stopReason;
  }

  /** Waits until `read` finds what it looks for in the view. */
  until<T>(read: () => T | undefined, signal: AbortSignal = this.signal): Promise<T> {
    let watcher: () => void;
    const found = new Promise<T>((resolve) => {
      watcher = () => {
        const value = read();
        if (value !== undefined) resolve(value);
      };
      this.#watchers.add(watcher);
      watcher();
    });
    return abortable(found, signal).finally(() => this.#watchers.delete(watcher));
  }
}
