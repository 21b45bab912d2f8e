import { ignore, sleep } from "../../core/waiting.ts";
import type { AgentServices } from "../services.ts";
import type { DeliveryTable, Held } from "./outbox.ts";

const FIRST_SWEEP_MS = 200;
const SWEEP_MS = 3000;

export type DispatchServices = Pick<AgentServices, "slice" | "runtime" | "logger">;

/** Runs until the delivery is finished, or the signal aborts. */
type Deliver = (id: string, signal: AbortSignal) => Promise<void>;

/** Keeps one sender, among all of an agent's processes, at work on each delivery. */
export class Dispatcher<Delivery extends Held> {
  readonly #services: DispatchServices;
  readonly #table: DeliveryTable<Delivery>;
  readonly #deliver: Deliver;
  readonly #senders = new Map<string, { stop: AbortController; done: Promise<void> }>();
  readonly #stopping = new AbortController();
  readonly #sweeping: Promise<void>;

  constructor(services: DispatchServices, table: DeliveryTable<Delivery>, deliver: Deliver) {
    this.#services = services;
    this.#table = table;
    this.#deliver = deliver;
    this.#sweeping = this.#keepSweeping();
  }

  /** Makes a delivery this process's. */
  async take(delivery: Omit<Delivery, "holder"> & Omit<Held, "holder">): Promise<void> {
    await this.#table.save({ ...delivery, holder: this.#services.runtime.presence.id });
    this.#send(delivery.id);
  }

  async drop(id: string): Promise<void> {
    this.#senders.get(id)?.stop.abort();
    await this.#table.finish(id);
  }

  /** What is undelivered stays in the store, for another process or the next start. */
  async stop(): Promise<void> {
    this.#stopping.abort();
    await this.#sweeping;
    for (const { stop } of this.#senders.values()) stop.abort();
    await Promise.all([...this.#senders.values()].map(({ done }) => done));
  }

  #send(id: string): void {
    if (this.#senders.has(id) || this.#stopping.signal.aborted) return;
    const stop = new AbortController();
    const done = this.#deliver(id, stop.signal)
      .catch((error: unknown) => {
        if (!stop.signal.aborted) this.#services.logger("warn", "A push delivery will start again.", { error });
      })
      .finally(() => this.#senders.delete(id));
    this.#senders.set(id, { stop, done });
  }

  async #keepSweeping(): Promise<void> {
    const { signal } = this.#stopping;
    await sleep(FIRST_SWEEP_MS, signal).catch(ignore);
    while (!signal.aborted) {
      await this.#sweep().catch((error: unknown) => {
        this.#services.logger("warn", "The sweep for push notifications failed.", { error });
      });
      await sleep(Math.min(SWEEP_MS, this.#services.slice.shared.lease / 2), signal).catch(ignore);
    }
  }

  /** Of the live processes, the one with the least id takes over from those that are gone. */
  async #sweep(): Promise<void> {
    const { presence } = this.#services.runtime;
    const surplus = new Map(this.#senders);
    const deliveries = await this.#table.all();
    const live = deliveries.some(({ holder }) => holder !== presence.id) ? await presence.live() : [];
    const takesOver = live.every((id) => id >= presence.id);
    for (const delivery of deliveries) {
      if (delivery.holder === presence.id) {
        surplus.delete(delivery.id);
        this.#send(delivery.id);
      } else if (takesOver && !live.includes(delivery.holder)) await this.take(delivery);
    }
    for (const { stop } of surplus.values()) stop.abort();
  }
}
