import type { PeerWait } from "../../core/agent/agent.ts";
import type { Waiting } from "../../core/task/extension.ts";
import type { RemoteTask } from "../../core/task/remote-task.ts";
import type { Slots } from "../../queue/slots.ts";
import type { Clock } from "../clock.ts";

/** How long an attempt that waits for a person or a peer stays in memory, in case the answer comes at once. */
const LINGER_MS = 1000;
/** A task that resumes goes before every task of its person that has not begun. */
const RESUME_PRIORITY = -1;

/** What one branch of an agent's function is doing. */
export interface Branch {
  /** It waits for a peer, a person, a time or an event, and so needs no slot. */
  waits: boolean;
  /** Its peer is not one of the team's own. */
  callsStranger?: boolean;
  /** It waits for the person's answer. */
  asks?: boolean;
  /** It sleeps, or waits for an event or for someone else, here or at its peer. */
  waiting?: Waiting | null | undefined;
  /** When, by the clock, it goes on by itself. */
  deadline?: number | undefined;
  /** Ends its wait before the deadline. */
  signal?: AbortSignal | undefined;
  /** How many results the function had been given when it began. */
  began?: number;
  /** When its peer was last heard. Absent while the call must stay in memory. */
  quietSince?: number | undefined;
  /** Told what it waits for. Its questions to the person then wait until no branch has work to do. */
  watcher?: { hear(peer: RemoteTask): void; set(wait: PeerWait | null): void } | undefined;
  /** Asks its peer to wake the task when there is news. */
  leave?(): Promise<"will_wake" | "has_news" | "cannot_wake">;
}

interface PaceOptions {
  slots: Slots;
  person: string;
  clock: Clock;
  parkAfterMs: number;
  /** The slot was given up. */
  onYield(): void;
  /** Told often, and not only of changes. */
  onWaiting(waiting: Waiting | null): void;
  /** The function has done nothing but wait for a while. */
  onRest(): void;
  onPark(branches: Branch[]): void;
}

function endOf({ until }: Waiting): number {
  return until ? Date.parse(until) : Number.MAX_VALUE;
}

/** A stranger at work may lose the task, or do it twice, if its caller goes away. */
function isPaidFor({ callsStranger, asks }: Branch): boolean {
  return !!callsStranger && !asks;
}

function allWait(branches: readonly Branch[]): boolean {
  return branches.every(({ waits, asks, waiting }) => waits && (asks || waiting));
}

/** If no branch has work to do, the wait that ends first among the newest, since an older one may have lost a race. */
function waitingOf(branches: readonly Branch[]): Waiting | null {
  if (!allWait(branches)) return null;
  const waits = branches.flatMap(({ waiting, began = 0 }) => (waiting ? { waiting, began } : []));
  return waits.sort((a, b) => b.began - a.began || endOf(a.waiting) - endOf(b.waiting))[0]?.waiting ?? null;
}

/** Gives up an attempt's slot while every branch waits, and asks to park it when the wait grows long. */
export class Pace {
  readonly #options: PaceOptions;
  readonly #branches = new Set<Branch>();
  /** Settled while the attempt has its slot, pending while it queues for one. */
  #slot: Promise<void> | undefined = Promise.resolve();
  #timer: NodeJS.Timeout | undefined;
  readonly #onAllWait: (() => void)[] = [];
  #reviewing = false;
  #closed = false;
  #onIdle: (() => void) | undefined;

  constructor(options: PaceOptions) {
    this.#options = options;
  }

  enter(branch: Branch): void {
    this.#branches.add(branch);
    this.review();
  }

  leave(branch: Branch): void {
    this.#branches.delete(branch);
    this.review();
  }

  /** Resolves when the attempt has a slot again. */
  resume(): Promise<void> {
    if (this.#closed) return Promise.resolve();
    this.#slot ??= this.#options.slots.take({ person: this.#options.person, priority: RESUME_PRIORITY });
    return this.#slot;
  }

  /** Resolves once no branch has work to do, here or at a peer. */
  untilAllWait(): Promise<void> {
    this.review();
    return new Promise((resolve) => this.#onAllWait.push(resolve));
  }

  /** From now on no operation begins. `onIdle` is told once those in flight have ended. */
  windDown(onIdle: () => void): void {
    if (this.#onIdle) return;
    this.#onIdle = onIdle;
    this.review();
  }

  get isWindingDown(): boolean {
    return this.#onIdle !== undefined;
  }

  /** Looks again after a turn, by which the function has started whatever it starts next. */
  review(): void {
    clearTimeout(this.#timer);
    if (this.#reviewing) return;
    this.#reviewing = true;
    setImmediate(() => {
      this.#reviewing = false;
      if (this.#closed) return;
      if (this.#onAllWait.length > 0 && allWait([...this.#branches])) {
        // Their questions go out before any other wait is announced, at which a caller would stop following.
        for (const resolve of this.#onAllWait.splice(0)) resolve();
        return this.review();
      }
      const waiting = waitingOf([...this.#branches]);
      this.#options.onWaiting(waiting);
      if (!this.#idle) return;
      if (this.#onIdle && ![...this.#branches].some(isPaidFor)) return this.#onIdle();
      this.#yield();
      this.#linger(waiting ? this.#options.clock.lingerMs : LINGER_MS);
    });
  }

  close(): void {
    this.#closed = true;
    clearTimeout(this.#timer);
    this.#yield();
  }

  get #idle(): boolean {
    return !this.#closed && this.#branches.size > 0 && [...this.#branches].every((branch) => branch.waits);
  }

  #yield(): void {
    void this.#slot?.then(() => this.#options.slots.give(this.#options.person));
    this.#slot = undefined;
    this.#options.onYield();
  }

  #linger(ms: number): void {
    const { clock, parkAfterMs, onRest, onPark } = this.#options;
    const mayPark = ({ asks, waiting, deadline = Infinity, quietSince = Infinity }: Branch): boolean =>
      deadline > clock.now() + ms && (asks || !!waiting || quietSince <= Date.now() - parkAfterMs);
    this.#timer = setTimeout(() => {
      if (!this.#idle) return;
      onRest();
      const branches = [...this.#branches];
      if (branches.every(mayPark)) onPark(branches);
      else this.#linger(ms);
    }, ms);
  }
}
