import { setMaxListeners } from "node:events";
import { TeamError } from "../../core/errors.ts";
import type { LoggedEvent, TaskEvent } from "../../core/task/events.ts";
import type { Activity } from "../../core/task/extension.ts";
import { personOf } from "../../core/task/owner.ts";
import type { ReadFile } from "../../core/task/parts.ts";
import type { TaskView } from "../../core/task/task-view.ts";
import type { Part } from "../../core/task/wire.ts";
import { abortable, backoffMs, sleep } from "../../core/waiting.ts";
import { type Files, referringParts } from "../../store/files.ts";
import type { Recording } from "../journal/recording.ts";
import type { Writer } from "./writer.ts";

const DROPPED: TeamError = new TeamError("attempt_dropped", "This attempt no longer runs the task.");

/**
 * One run of an agent's function, as its parts share it. Its view has the attempt's own events
 * at once, before they are committed; nobody outside the attempt ever sees that view.
 */
export class Attempt {
  readonly view: TaskView;
  readonly recording: Recording;
  readonly writer: Writer;
  /** The limit that refused a model call or a hop. It fails the task even if the agent catches it. */
  exhausted: TeamError | undefined;
  readonly #files: Files;
  readonly #watchers = new Set<() => void>();
  #controller: AbortController | undefined;
  #stopReason: TeamError | undefined;

  constructor(view: TaskView, recording: Recording, writer: Writer, files: Files) {
    this.recording = recording;
    this.#files = files;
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
    this.recording.apply(event);
    this.see(Object.assign({ seq: this.view.seq, at: Date.now() }, event));
  }

  report(activity: Activity): void {
    this.append({ type: "activity_reported", activity });
  }

  /** The same, with references in place of its files. Those are stored before the next event is. */
  keep<Holder extends { parts: Part[] }>(holder: Holder): Holder {
    return { ...holder, parts: referringParts(holder.parts, this.writer.files) };
  }

  /** Outlasts a store that is briefly away, as a write does. */
  readonly read: ReadFile = async (file) => {
    for (let failures = 0; ; failures += 1) {
      try {
        return await this.#files.read(file);
      } catch (error) {
        if (!(error instanceof TeamError && error.transient)) throw error;
        await sleep(backoffMs(failures, 50, 2000), this.signal);
      }
    }
  };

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
