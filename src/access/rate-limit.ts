import { TeamError } from "../core/errors.ts";

const MAX_WINDOWS = 100_000;

/** Counts each person's requests in windows of time, in this process. */
export class RateLimit {
  readonly #windows = new Map<string, { endsAt: number; used: number }>();

  /** Throws `rate_limited` once the person's window is full. */
  take(person: string, { count, per }: { count: number; per: number }, setting: string): void {
    const now = Date.now();
    let window = this.#windows.get(person);
    if (!window || window.endsAt <= now) {
      if (this.#windows.size >= MAX_WINDOWS) this.#windows.clear();
      window = { endsAt: now + per, used: 0 };
      this.#windows.set(person, window);
    }
    window.used += 1;
    if (window.used <= count) return;
    const retryAfterS = Math.ceil((window.endsAt - now) / 1000);
    throw new TeamError("rate_limited", `The limit of ${count} requests in ${per / 1000} s was reached.`, {
      hint: `Try again in ${retryAfterS} s, or raise ${setting}.`,
      transient: true,
      retryAfterS,
    });
  }
}
