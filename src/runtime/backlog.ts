import { TeamError } from "../core/errors.ts";
import type { Store } from "../store/store.ts";

/** Other replicas add tasks too, so a count is trusted only this long. */
const FRESH_MS = 1000;

interface Room {
  /** What the store last said, and every task that has come since. */
  atMost: number;
  countedAt: number;
  counting?: Promise<void> | undefined;
  /** Tasks that have a place, and that the store may not show yet. */
  arriving: number;
}

/** Bounds how many tasks of each owner wait, so that a full queue is only its sender's. */
export class Backlog {
  readonly #store: Store;
  readonly #max: number;
  readonly #setting: string;
  readonly #rooms = new Map<string, Room>();
  #tidiedAt = 0;

  constructor(store: Store, max: number, setting: string) {
    this.#store = store;
    this.#max = max;
    this.#setting = setting;
  }

  /** Runs `create` if the owner has room for one more, and throws `queue_full` if not. */
  async admit<T>(owner: string, create: () => Promise<T>): Promise<T> {
    const room = this.#roomOf(owner);
    if (room.atMost >= this.#max || Date.now() > room.countedAt + FRESH_MS) {
      room.counting ??= this.#count(owner, room).finally(() => {
        room.counting = undefined;
      });
      await room.counting;
    }
    if (room.atMost >= this.#max) {
      throw new TeamError("queue_full", `Your limit of ${this.#max} waiting tasks was reached.`, {
        hint: `Try again later, cancel some, or raise ${this.#setting}.`,
        transient: true,
        retryAfterS: 1,
      });
    }
    room.atMost += 1;
    room.arriving += 1;
    try {
      return await create();
    } finally {
      room.arriving -= 1;
    }
  }

  #roomOf(owner: string): Room {
    const stale = Date.now() - FRESH_MS;
    if (this.#tidiedAt < stale) {
      this.#tidiedAt = Date.now();
      for (const [name, { countedAt, counting, arriving }] of this.#rooms) {
        if (countedAt < stale && !counting && arriving === 0) this.#rooms.delete(name);
      }
    }
    const room = this.#rooms.get(owner) ?? { atMost: 0, countedAt: -Infinity, arriving: 0 };
    this.#rooms.set(owner, room);
    return room;
  }

  async #count(owner: string, room: Room): Promise<void> {
    const { arriving } = room;
    const { waiting, delayed } = await this.#store.load(Date.now(), owner);
    room.atMost = waiting + delayed + arriving;
    room.countedAt = Date.now();
  }
}
