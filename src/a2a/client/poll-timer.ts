import { ignore, sleep } from "../../core/waiting.ts";

const FIRST_MS = 25;
const SLOWEST_MS = 2000;
/** A notification may be lost, or reach another replica. */
const UNNOTIFIED_MS = 5000;

/** When to look at a task again: soon while it keeps changing, seldom while it does not, and at once on a notice. */
export class PollTimer {
  #intervalMs = FIRST_MS;
  #noticed = false;
  #wake: () => void = ignore;

  changed(): void {
    this.#intervalMs = Math.max(FIRST_MS, this.#intervalMs / 2);
  }

  notice(): void {
    this.#noticed = true;
    this.#wake();
  }

  async pause(notified: boolean, signal: AbortSignal): Promise<void> {
    if (!notified) {
      await sleep(this.#intervalMs, signal);
      this.#intervalMs = Math.min(SLOWEST_MS, this.#intervalMs * 1.5);
      return;
    }
    // Notices that come together share one look.
    await sleep(FIRST_MS, signal);
    const noticed = new AbortController();
    this.#wake = () => noticed.abort();
    if (!this.#noticed) await sleep(UNNOTIFIED_MS, AbortSignal.any([signal, noticed.signal])).catch(ignore);
    this.#noticed = false;
    signal.throwIfAborted();
  }
}
