import { setMaxListeners } from "node:events";
import { TeamError } from "../../core/errors.ts";
import { stableJson } from "../../core/json.ts";
import type { Ending, EventOf, LoggedEvent, TaskEvent } from "../../core/task/events.ts";
import type { Activity } from "../../core/task/extension.ts";
import { isClient, personOf } from "../../core/task/owner.ts";
import { type ReadFile, textOf } from "../../core/task/parts.ts";
import { PromptLog } from "../../core/task/prompt-log.ts";
import type { TaskView } from "../../core/task/task-view.ts";
import type { Part } from "../../core/task/wire.ts";
import { type Bilingual, type Language, languageOf } from "../../core/text/language.ts";
import { abortable, backoffMs, sleep } from "../../core/waiting.ts";
import type { Slots } from "../../queue/slots.ts";
import { type Files, referringParts } from "../../store/files.ts";
import type { TaskRow } from "../../store/store.ts";
import type { Clock } from "../clock.ts";
import type { Environment } from "../environment.ts";
import { Recording } from "../journal/recording.ts";
import { RunAccount } from "../spending/run-account.ts";
import { CallerState } from "./caller.ts";
import { type Branch, Pace } from "./pace.ts";
import { Writer } from "./writer.ts";

const DROPPED: TeamError = new TeamError("attempt_dropped", "This attempt no longer runs the task.");
const FINISHED: TeamError = new TeamError("task_ended", "The task has ended.");

/** A task that this process has just taken. */
export interface Claim {
  row: TaskRow;
  events: readonly LoggedEvent[];
  view: TaskView;
  /** When it was sent to the store. */
  at: number;
  /** The attempt starts with one of these taken. */
  slots: Slots;
  onYield(): void;
  /** Aborts when the process gives up waiting for its store. */
  shutdown: AbortSignal;
}

/** Why an attempt lets go of its task. */
export type Exit =
  /** Without an ending, someone else has ended the task. */
  | { kind: "end"; ending?: Ending; error?: TeamError }
  | { kind: "fail"; error: TeamError }
  | { kind: "retry"; error: TeamError }
  | { kind: "park"; waits: readonly Branch[] }
  | { kind: "hand_back" };

function errorOf(exit: Exit): TeamError | undefined {
  return "error" in exit ? exit.error : undefined;
}

/**
 * One run of an agent's function, as its parts share it. Its view has the attempt's own events
 * at once, before they are committed; nobody outside the attempt ever sees that view.
 */
export class Attempt {
  readonly view: TaskView;
  readonly recording: Recording;
  readonly prompts: PromptLog;
  readonly writer: Writer;
  readonly pace: Pace;
  readonly clock: Clock;
  readonly caller: CallerState;
  /** Only at the task where a run begins. */
  readonly account: RunAccount | undefined;
  readonly exited: Promise<Exit>;
  /** The limit that refused a model call or a hop. It fails the task even if the agent catches it. */
  exhausted: TeamError | undefined;
  /** The number of the last committed event that it has heard of. */
  heardSeq: number;
  readonly #files: Files;
  readonly #watchers = new Set<() => void>();
  readonly #onExit: ((exit: Exit) => void)[] = [];
  #exit: Exit | undefined;
  #signal: AbortSignal | undefined;
  #agentSignal: AbortSignal | undefined;

  constructor(env: Environment, { row, events, view, at, slots, onYield, shutdown }: Claim) {
    const { log, logger, leaseMs, parkAfterMs, clock } = env;
    const onLost = (): void => this.exit({ kind: "hand_back" });
    this.#files = log.files;
    this.view = view;
    this.heardSeq = view.seq;
    this.clock = clock;
    this.caller = new CallerState(events);
    this.account = env.accounts && isClient(row.owner) ? new RunAccount(env.accounts, this) : undefined;
    this.recording = new Recording(events);
    this.prompts = new PromptLog(events);
    this.writer = new Writer(row, { log, logger, leaseMs, claimedAt: at, shutdown, onLost });
    this.pace = new Pace({
      slots,
      clock,
      parkAfterMs,
      onYield,
      person: this.person,
      onWaiting: (waiting) => {
        if (waiting !== view.waiting && stableJson(waiting) !== stableJson(view.waiting))
          this.append({ type: "waiting_changed", waiting });
      },
      // A task that replays and then waits does not end processes, however many end under it.
      onRest: () => this.writer.resetCrashes(),
      onPark: (waits) => this.exit({ kind: "park", waits }),
    });
    this.exited = new Promise((resolve) => this.onExit(resolve));
  }

  get submission(): EventOf<"task_submitted"> {
    if (!this.view.submission) throw new Error("A task with no submission is failed before it runs.");
    return this.view.submission;
  }

  get stopped(): boolean {
    return this.#exit !== undefined;
  }

  /** Stops all parts of the attempt at once. Only the first call counts. */
  exit(exit: Exit): void {
    if (this.#exit) return;
    this.#exit = exit;
    for (const listener of this.#onExit.splice(0)) listener(exit);
    this.pace.close();
  }

  onExit(listener: (exit: Exit) => void): void {
    if (this.#exit) listener(this.#exit);
    else this.#onExit.push(listener);
  }

  /** Aborts at any exit. It is made on first use, since most tasks never ask. */
  get signal(): AbortSignal {
    this.#signal ??= this.#signalFor((exit) => errorOf(exit) ?? DROPPED);
    return this.#signal;
  }

  /** `task.signal`. A pause must not throw into the agent, so parking leaves it alone. */
  get agentSignal(): AbortSignal {
    this.#agentSignal ??= this.#signalFor((exit) => (exit.kind === "park" ? undefined : (errorOf(exit) ?? FINISHED)));
    return this.#agentSignal;
  }

  #signalFor(reasonOf: (exit: Exit) => TeamError | undefined): AbortSignal {
    const controller = new AbortController();
    setMaxListeners(0, controller.signal);
    this.onExit((exit) => {
      const reason = reasonOf(exit);
      if (reason) controller.abort(reason);
    });
    return controller.signal;
  }

  /** The person on whose behalf the task runs. */
  get person(): string {
    return personOf(this.writer.row.owner);
  }

  append(event: TaskEvent): void {
    this.writer.append(event);
    this.recording.apply(event);
    this.see(Object.assign({ seq: this.view.seq, at: Date.now() }, event));
  }

  report(activity: Activity): void {
    this.append({ type: "activity_reported", activity });
  }

  /** That of the request. */
  get language(): Language {
    return languageOf(textOf(this.submission.message.parts));
  }

  /** Reports in the runtime's own words. */
  tell(type: "progress" | "warning", texts: Bilingual): void {
    this.report({ type, text: texts[this.language] });
  }

  /** Gives `holder` with references in place of its files, whose bytes are stored before the next event is. */
  keep<Holder extends { parts: Part[] }>(holder: Holder): Holder {
    return { ...holder, parts: referringParts(holder.parts, this.writer.files) };
  }

  readonly read: ReadFile = (file) => this.outlast(() => this.#files.read(file));

  /** Outlasts a store that is briefly away, as a write does. */
  async outlast<T>(use: () => Promise<T>): Promise<T> {
    for (let failures = 0; ; failures += 1) {
      try {
        return await use();
      } catch (error) {
        if (!(error instanceof TeamError && error.transient)) throw error;
        await sleep(backoffMs(failures, 50, 2000), this.signal);
      }
    }
  }

  /** Takes in an event, this attempt's own or one that a caller committed. */
  see(event: LoggedEvent): void {
    this.view.apply(event);
    this.account?.enterSoon();
    for (const watcher of this.#watchers) watcher();
  }

  /** Resolves once all that was appended is durable, and throws if the attempt has stopped meanwhile. */
  async commit(): Promise<void> {
    await this.writer.committed();
    if (this.#exit) throw errorOf(this.#exit) ?? DROPPED;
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
