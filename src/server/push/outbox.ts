/**
 * What is stored for push notifications. The notifications themselves are not: they are a view of the task's events,
 * so a place in the log is all that a restart needs. Both kinds of record go when their task does.
 */

import type { Dialect, TaskWebhook } from "../../a2a/handler.ts";
import type { Records } from "../../store/store.ts";

const SUBSCRIPTIONS = "push-subscriptions";
const DELIVERIES = "push-deliveries";

/** Only the task's owner writes this, so that no delivery can bring back a webhook that was deleted. */
export interface Subscription {
  version: 1;
  webhook: TaskWebhook;
  /** One of the team's agents set it, and proved that with its signed token. */
  member: boolean;
  dialect?: Dialect | undefined;
  /** The id of the delivery that serves it. Any other is left over from a webhook that it replaced. */
  delivery: string;
}

/** Exists until the task's end has been delivered. */
export interface Delivery {
  version: 1;
  id: string;
  taskId: string;
  webhookId: string;
  /** The process that sends. */
  holder: string;
  /** The last event that the receiver knows of, or that the opening snapshot will show. */
  seq: number;
  opened: boolean;
  failingSince?: number | undefined;
}

function parsed<T>(stored: string | undefined): T | undefined {
  return stored === undefined ? undefined : JSON.parse(stored);
}

/** What there is to send for a task, and which process sends it. */
export type Held = Pick<Delivery, "id" | "taskId" | "holder">;

export class DeliveryTable<Item extends Held> {
  readonly #records: Records;
  readonly #space: string;

  constructor(records: Records, space: string) {
    this.#records = records;
    this.#space = space;
  }

  async all(): Promise<Item[]> {
    return (await this.#records.list(this.#space)).map(({ value }) => JSON.parse(value));
  }

  async get(id: string): Promise<Item | undefined> {
    return parsed(await this.#records.get(this.#space, id));
  }

  save(item: Held): Promise<void> {
    return this.#records.put(this.#space, item.id, JSON.stringify(item), item.taskId);
  }

  finish(id: string): Promise<void> {
    return this.#records.delete(this.#space, id);
  }
}

export class Outbox {
  readonly deliveries: DeliveryTable<Delivery>;
  readonly #records: Records;

  constructor(records: Records) {
    this.deliveries = new DeliveryTable(records, DELIVERIES);
    this.#records = records;
  }

  async subscriptions(taskId: string): Promise<Subscription[]> {
    return (await this.#records.list(SUBSCRIPTIONS, `${taskId}/`)).map(({ value }) => JSON.parse(value));
  }

  async subscription(taskId: string, webhookId: string): Promise<Subscription | undefined> {
    return parsed(await this.#records.get(SUBSCRIPTIONS, `${taskId}/${webhookId}`));
  }

  subscribe(subscription: Subscription): Promise<void> {
    const { taskId, id } = subscription.webhook;
    return this.#records.put(SUBSCRIPTIONS, `${taskId}/${id}`, JSON.stringify(subscription), taskId);
  }

  unsubscribe(taskId: string, webhookId: string): Promise<void> {
    return this.#records.delete(SUBSCRIPTIONS, `${taskId}/${webhookId}`);
  }
}
