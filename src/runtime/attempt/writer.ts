import type { Logger } from "../../core/redaction/logger.ts";
import type { TaskEvent } from "../../core/task/events.ts";
import { isEnded } from "../../core/task/wire.ts";
import { backoffMs, sleep } from "../../core/waiting.ts";
import type { NewFile } from "../../store/files.ts";
import type { TaskRow } from "../../store/store.ts";
import type { TaskLog } from "../../store/task-log.ts";

/** How long an event that nobody is waiting for may wait to share a commit. */
const GATHER_MS = 10;
const BOOKKEEPING = new Set<TaskEvent["type"]>([
  "peers_frozen",
  "operation_started",
  "deadline_set",
  "child_attached",
  "entry_relayed",
]);

/** An ended task still records what it and its descendants spent and were allowed, and nothing else. */
function isAccounting(event: TaskEvent): boolean {
  if (event.type === "activity_reported")
    return ["call_ended", "model_finished", "action_decided"].includes(event.activity.type);
  return event.type === "entry_relayed" || event.type === "child_attached" || event.type === "caller_woken";
}

/**
 * When the task next needs a process, given the number of the last event that someone else has committed.
 * Undefined keeps the lease.
 */
export type NextDue = (foreignSeq: number) => number | null | undefined;

interface WriterOptions {
  log: TaskLog;
  logger: Logger;
  /** Aborts when the process gives up waiting for its store. */
  shutdown: AbortSignal;
  leaseMs: number;
  /** When the claim was sent. Its answer may have been read much later, after a freeze. */
  claimedAt: number;
  onLost(): void;
}

/** Appends one attempt's events in order, under its lease, and outlasts a store that is briefly away. */
export class Writer {
  /** The files that events yet to be written refer to. */
  readonly files: NewFile[] = [];
  readonly #options: WriterOptions;
  #row: TaskRow;
  #buffer: TaskEvent[] = [];
  #release: NextDue | undefined;
  #tail: Promise<boolean> = Promise.resolve(true);
  #scheduled = false;
  #timer: NodeJS.Timeout | undefined;
  #soon: NodeJS.Immediate | undefined;
  #crashesReset = false;
  #outageSigns = 0;
  #foreignSeq = 0;
  #textAt = -Infinity;
  /** When the last write that went through was sent. */
  #confirmedAt: number;

  constructor(row: TaskRow, options: WriterOptions) {
    this.#row = row;
    this.#options = options;
    this.#confirmedAt = options.claimedAt;
  }

  /** The row as of the last commit. */
  get row(): TaskRow {
    return this.#row;
  }

  append(event: TaskEvent): void {
    if (this.#release) return;
    this.#buffer.push(event);
    if (this.#mayWait(event)) this.#timer ??= setTimeout(() => this.#schedule(), GATHER_MS);
    // What else this turn of the event loop brings, such as the end of a call after its text, shares the commit.
    else this.#soon ??= setImmediate(() => this.#schedule());
  }

  /** Whether everything appended so far was committed. False means that the lease is lost. */
  committed(): Promise<boolean> {
    if (this.#buffer.length > 0) this.#schedule();
    return this.#tail;
  }

  /** Whether the task is still this attempt's. After a long silence, as when the process was frozen, it asks. */
  async holds(): Promise<boolean> {
    // The answer may itself be old by the time that it is read, so it is asked for again, though not for ever.
    for (let asked = 0; asked < 3 && Date.now() - this.#confirmedAt > this.#options.leaseMs / 2; asked += 1) {
      if (this.#release) return false;
      this.#schedule();
      if (!(await this.#tail)) return false;
    }
    return true;
  }

  /** Forgets the deaths that were counted against the task. */
  resetCrashes(): void {
    if (this.#row.crashes === 0 || this.#release) return;
    this.#crashesReset = true;
    this.#schedule();
  }

  /** For a read that failed. The writer notices its own failures. */
  noteOutage(): void {
    this.#outageSigns += 1;
  }

  /** Gives a function that waits until the store can be written to, and tells whether it has been away since now. */
  watchForOutage(): () => Promise<boolean> {
    const before = this.#outageSigns;
    return async () => {
      if (!this.#release) this.#schedule();
      return (await this.#tail) && this.#outageSigns > before;
    };
  }

  /** Gives up the lease, in one commit with whatever is still unwritten. Later appends are ignored. */
  release(nextDue: NextDue): Promise<boolean> {
    this.#release ??= nextDue;
    this.#schedule();
    return this.#tail;
  }

  /** Gives up the lease, unless someone else has committed after `heardSeq`. Tells whether the lease is gone. */
  async releaseAt(heardSeq: number, dueAt: number | null): Promise<boolean> {
    const held = await this.release((foreignSeq) => (foreignSeq > heardSeq ? undefined : dueAt));
    if (!held || this.#row.holder === null) return true;
    this.#release = undefined;
    return false;
  }

  /** Text goes out at once, unless other text just did. */
  #mayWait(event: TaskEvent): boolean {
    const { type } = event;
    if (type === "activity_reported") return event.activity.type === "action_decided";
    if (type !== "text_written") return BOOKKEEPING.has(type);
    const now = performance.now();
    if (now < this.#textAt + GATHER_MS) return true;
    this.#textAt = now;
    return false;
  }

  #schedule(): void {
    clearTimeout(this.#timer);
    clearImmediate(this.#soon);
    this.#timer = undefined;
    this.#soon = undefined;
    if (this.#scheduled) return;
    this.#scheduled = true;
    this.#tail = this.#tail.then((held) => held && this.#flush());
  }

  async #flush(): Promise<boolean> {
    const { log, logger, shutdown, onLost } = this.#options;
    const events = this.#buffer;
    const files = this.files.splice(0);
    const release = this.#release;
    this.#buffer = [];
    this.#scheduled = false;
    for (let failures = 0; !shutdown.aborted; failures += 1) {
      try {
        if (files.length > 0) await log.files.keep(this.#row.id, files);
        if (await this.#write(events, release)) return true;
        break;
      } catch (error) {
        if (failures === 0) logger("warn", "The store is away; the write waits.", { task: this.#row.id, error });
        await sleep(backoffMs(failures, 50, 2000));
        // After the pause, so that a watch which began during it sees this too.
        this.noteOutage();
      }
    }
    onLost();
    return false;
  }

  /** Each write raises the lease, so a retry can tell whether a commit whose reply was lost went through. */
  async #write(events: readonly TaskEvent[], release: NextDue | undefined): Promise<boolean> {
    const { id, lease, holder, seq } = this.#row;
    const sentAt = Date.now();
    let found: TaskRow | undefined;
    const written = await this.#options.log.update(id, (row) => {
      found = row;
      if (row.lease !== lease) return undefined;
      if (row.seq > seq) this.#foreignSeq = row.seq;
      const dueAt = release?.(this.#foreignSeq);
      return {
        events: isEnded(row.state) ? events.filter(isAccounting) : events,
        set: {
          lease: lease + 1,
          ...(this.#crashesReset && { crashes: 0 }),
          ...(dueAt !== undefined && { holder: null, dueAt }),
        },
      };
    });
    const row = written ?? (found?.lease === lease + 1 && found.holder === holder ? found : undefined);
    if (!row) return false;
    this.#row = row;
    this.#confirmedAt = sentAt;
    return true;
  }
}
