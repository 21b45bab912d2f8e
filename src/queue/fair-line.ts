/** Whose work it is, and how urgent among that person's own. The lowest priority goes first. */
export interface Place {
  person: string;
  priority: number;
}

const MAX_REMEMBERED = 10_000;

/**
 * A line in which persons take turns: next is whoever has the least running, and of those whoever was served longest
 * ago. Priority orders only a person's own items, so it cannot starve anyone else.
 */
export class FairLine<Item> {
  readonly #waiting = new Map<string, Map<number, Item[]>>();
  readonly #running = new Map<string, number>();
  readonly #servedAt = new Map<string, number>();
  #clock = 0;

  get isEmpty(): boolean {
    return this.#waiting.size === 0;
  }

  push({ person, priority }: Place, item: Item): void {
    const own = this.#waiting.get(person) ?? new Map<number, Item[]>();
    const equals = own.get(priority) ?? [];
    this.#waiting.set(person, own.set(priority, equals));
    equals.push(item);
  }

  /** The next item, which counts as running until its person's `leave`. */
  shift(): Item | undefined {
    let next: string | undefined;
    for (const person of this.#waiting.keys()) if (next === undefined || this.#goesBefore(person, next)) next = person;
    const own = next === undefined ? undefined : this.#waiting.get(next);
    if (next === undefined || !own) return undefined;
    const priority = Math.min(...own.keys());
    const item = own.get(priority)?.shift();
    if (own.get(priority)?.length === 0) own.delete(priority);
    if (own.size === 0) this.#waiting.delete(next);
    this.enter(next);
    return item;
  }

  /** Counts work that starts without waiting. */
  enter(person: string): void {
    if (this.#servedAt.size >= MAX_REMEMBERED) this.#servedAt.clear();
    this.#clock += 1;
    this.#servedAt.set(person, this.#clock);
    this.#running.set(person, (this.#running.get(person) ?? 0) + 1);
  }

  leave(person: string): void {
    const left = (this.#running.get(person) ?? 0) - 1;
    if (left > 0) this.#running.set(person, left);
    else this.#running.delete(person);
  }

  /** Forgets what waits, and not what runs. */
  clear(): void {
    this.#waiting.clear();
  }

  #goesBefore(one: string, other: string): boolean {
    const lead = (counts: Map<string, number>): number => (counts.get(one) ?? 0) - (counts.get(other) ?? 0);
    return (lead(this.#running) || lead(this.#servedAt)) < 0;
  }
}
