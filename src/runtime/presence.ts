import { readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { newId } from "../core/ids.ts";
import { isRunning } from "../core/is-running.ts";
import type { Holder, Store } from "../store/store.ts";

/** For this long, a heartbeat's outcome tells whether the store can be written. */
const FRESH_MS = 1000;

interface Heartbeat {
  written: Promise<void>;
  /** Absent while it is being written. */
  endedAt?: number;
}

/**
 * Process ids can be compared only within one machine and, on Linux, one PID namespace.
 * Virtual machines from one image share their host name and their namespace's number, but not their boot.
 */
function machineName(): string {
  if (process.platform !== "linux") return hostname();
  try {
    const boot = readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim();
    return `${hostname()} ${boot} ${readlinkSync("/proc/self/ns/pid")}`;
  } catch {
    // A sandbox that hides these matches no other process, whose lease then decides.
    return newId();
  }
}

/** Says that this process is alive, and tells which others are. One heartbeat covers all of its tasks. */
export class Presence {
  readonly id: string = newId();
  readonly #host = machineName();
  readonly #store: Store;
  readonly #leaseMs: number;
  #beatAt = 0;
  /** Until then, others may be silent only because the store was away for them too. */
  #patientUntil = 0;
  /** The latest heartbeat, whether or not it has succeeded. */
  #latest: Heartbeat | undefined;
  #companion: ((isLast: boolean) => Promise<void>) | undefined;

  constructor(store: Store, leaseMs: number) {
    this.#store = store;
    this.#leaseMs = leaseMs;
  }

  /** Has `write`, which must not reject, run with each heartbeat and on leaving. On SQLite they share a commit. */
  alongside(write: (isLast: boolean) => Promise<void>): void {
    this.#companion = write;
  }

  async beat(): Promise<void> {
    if (Date.now() - this.#beatAt >= this.#leaseMs / 5) await this.#beatNow();
  }

  /** Rejects if the store cannot be written. However many ask, they share the latest heartbeat while it is fresh. */
  checkStore(): Promise<void> {
    const latest = this.#latest;
    return latest && Date.now() - (latest.endedAt ?? Infinity) < FRESH_MS ? latest.written : this.#beatNow();
  }

  #beatNow(): Promise<void> {
    const latest: Heartbeat = {
      written: this.#write().finally(() => {
        latest.endedAt = Date.now();
      }),
    };
    this.#latest = latest;
    return latest.written;
  }

  async #write(): Promise<void> {
    const now = Date.now();
    void this.#companion?.(false);
    await this.#store.putHolder({ id: this.id, host: this.#host, pid: process.pid, expiresAt: now + this.#leaseMs });
    if (this.#wasAway) this.#patientUntil = Date.now() + this.#leaseMs / 2;
    this.#beatAt = now;
  }

  /** The ids of the live processes. A dead one on this machine is noticed at once, without waiting for its lease. */
  async live(): Promise<string[]> {
    const holders = await this.#store.holders();
    const patient = this.#wasAway || Date.now() < this.#patientUntil;
    const isLive = ({ host, pid, expiresAt }: Holder): boolean =>
      (patient || expiresAt > Date.now()) && (host !== this.#host || isRunning(pid));
    const others = holders.filter(({ id }) => id !== this.id);
    const dead = others.filter((holder) => !isLive(holder));
    await Promise.all(dead.map(({ id }) => this.#store.deleteHolder(id)));
    return [this.id, ...others.filter((holder) => !dead.includes(holder)).map(({ id }) => id)];
  }

  get #wasAway(): boolean {
    return this.#beatAt > 0 && Date.now() - this.#beatAt > this.#leaseMs * 0.8;
  }

  async leave(): Promise<void> {
    await Promise.all([this.#companion?.(true), this.#store.deleteHolder(this.id)]);
  }
}
