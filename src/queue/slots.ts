import { FairLine, type Place } from "./fair-line.ts";

/** Counts places, and shares them fairly between those who wait. */
export class Slots {
  #free: number;
  readonly #line = new FairLine<() => void>();

  constructor(count: number) {
    this.#free = count;
  }

  tryTake(person: string): boolean {
    if (this.#free === 0) return false;
    this.#free -= 1;
    this.#line.enter(person);
    return true;
  }

  async take(place: Place): Promise<void> {
    if (!this.tryTake(place.person)) await new Promise<void>((resolve) => this.#line.push(place, resolve));
  }

  give(person: string): void {
    this.#line.leave(person);
    if (this.#line.isEmpty) this.#free += 1;
    else this.#line.shift()?.();
  }
}
