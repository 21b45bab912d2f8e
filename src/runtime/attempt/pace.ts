import type { Slots } from "../../queue/slots.ts";

/** How long an attempt with nothing to do stays in memory, in case the answer comes at once. */
const LINGER_MS = 1000;
/** A task that resumes goes before every task of its person that has not begun. */
const RESUME_PRIORITY = -1;

/** What one branch of an agent's function is doing. */
export interface Branch {
  /** It waits for a peer or a person, and so needs no slot. */
  waits: boolean;
  /** The question that it waits on. */
  question?: string | undefined;
  /** When its peer was last heard. Absent while the call must stay in memory. */
  quietSince?: number | undefined;
}

interface PaceOptions {
  slots: Slots;
  person: string;
  parkAfterMs: number;
  /** The slot was given up. */
  onYield(): void;
  /** The function has done nothing but wait for a while. */
  onRest(): void;
  onPark(branches: Branch[]): void;
}

/** Gives up an attempt's slot while every branch waits, and asks to park it when the wait grows long. */
export class Pace {
  readonly #options: PaceOptions;
  readonly #branches = new Set<Branch>();
  /** Settled while the attempt has its slot, pending while it queues for one. */
  #slot: Promise<void> | undefined = Promise.resolve();
  #timer: NodeJS.Timeout | undefined;
  #closed = false;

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

  /** Looks again after a turn, by which the function has started whatever it starts next. */
  review(): void {
    clearTimeout(this.#timer);
    setImmediate(() => {
      clearTimeout(this.#timer);
      if (!this.#idle) return;
      this.#yield();
      this.#timer = setTimeout(() => this.#considerParking(), LINGER_MS);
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

  #considerParking(): void {
    if (!this.#idle) return;
    this.#options.onRest();
    const quietBefore = Date.now() - this.#options.parkAfterMs;
    const branches = [...this.#branches];
    if (branches.every(({ question, quietSince = Infinity }) => question || quietSince <= quietBefore)) {
      this.#options.onPark(branches);
    } else this.#timer = setTimeout(() => this.#considerParking(), LINGER_MS);
  }
}
