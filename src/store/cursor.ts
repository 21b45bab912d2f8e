import type { LoggedEvent } from "../core/task/events.ts";

const MAX_BUFFERED_COMMITS = 64;

interface Source {
  read(after: number, limit: number): Promise<LoggedEvent[]>;
  detach(): void;
}

/**
 * Reads one task's events in order, with no gap and no repeat. A reader that keeps up is fed from memory.
 * One that falls behind reads from the store, so it neither slows the task nor holds its events.
 */
export class Cursor {
  readonly #source: Source;
  /** The last event that is buffered or has been read. */
  #seq: number;
  #buffer: (readonly LoggedEvent[])[] = [];
  #stale = false;
  #closed = false;
  #wake: (() => void) | undefined;

  constructor(seq: number, source: Source) {
    this.#seq = seq;
    this.#source = source;
  }

  /** Waits for more events. An empty list means that the cursor is closed. */
  async next(): Promise<readonly LoggedEvent[]> {
    while (!this.#closed) {
      if (this.#buffer.length > 0) return this.#buffer.splice(0).flat();
      if (this.#stale) await this.#catchUp();
      else {
        await new Promise<void>((resolve) => {
          this.#wake = resolve;
        });
      }
    }
    return [];
  }

  offer(events: readonly LoggedEvent[]): void {
    if (events[0]?.seq === this.#seq + 1 && this.#buffer.length < MAX_BUFFERED_COMMITS) this.#push(events);
    else this.#stale = true;
    this.#wake?.();
  }

  markStale(): void {
    this.#stale = true;
    this.#wake?.();
  }

  close(): void {
    this.#closed = true;
    this.#source.detach();
    this.#wake?.();
  }

  #push(events: readonly LoggedEvent[]): void {
    this.#buffer.push(events);
    this.#seq = events.at(-1)?.seq ?? this.#seq;
  }

  async #catchUp(): Promise<void> {
    this.#stale = false;
    try {
      const stored = await this.#source.read(this.#seq, MAX_BUFFERED_COMMITS);
      const unseen = stored.filter((event) => event.seq > this.#seq);
      if (unseen.length > 0) this.#push(unseen);
      this.#stale ||= stored.length > 0;
    } catch (error) {
      this.#stale = true;
      throw error;
    }
  }
}
