/** Counts places. Those who wait are served by priority, the lowest number first, and then in order. */
export class Slots {
  #free: number;
  readonly #lines = new Map<number, (() => void)[]>();

  constructor(count: number) {
    this.#free = count;
  }

  tryTake(): boolean {
    if (this.#free === 0) return false;
    this.#free -= 1;
    return true;
  }

  async take(priority = 0): Promise<void> {
    if (this.tryTake()) return;
    const line = this.#lines.get(priority) ?? [];
    this.#lines.set(priority, line);
    await new Promise<void>((resolve) => line.push(resolve));
  }

  give(): void {
    if (this.#lines.size === 0) {
      this.#free += 1;
      return;
    }
    const priority = Math.min(...this.#lines.keys());
    const line = this.#lines.get(priority);
    line?.shift()?.();
    if (line?.length === 0) this.#lines.delete(priority);
  }
}
