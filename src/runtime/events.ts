/** Takes in the events that are sent to one agent, and wakes the tasks that they are for. */

import { TeamError } from "../core/errors.ts";
import { derivedId, newId } from "../core/ids.ts";
import { schemaProblem } from "../core/schema/json-schema.ts";
import { eventJson, eventName } from "../core/task/sent-event.ts";
import { ignore } from "../core/waiting.ts";
import type { Delivery, Mailbox, Waiter } from "../store/mailbox.ts";
import type { Environment } from "./environment.ts";

const MAX_KEPT = 10_000;
const KEEP_DAYS = 30;
const WAKE_BATCH = 200;
const EXPIRE_BATCH = 500;
const EXPIRE_MS = 60_000;

export interface Sending {
  name: string;
  data: unknown;
  /** Has its own keys, and its own room for kept events. */
  sender: string;
  key?: string | undefined;
}

export interface Receipt {
  name: string;
  outcome: "delivered" | "kept" | "repeated";
}

type Needs = Pick<Environment, "log" | "clock" | "seals" | "logger">;

export class Events {
  readonly #env: Needs;
  readonly #mailbox: Mailbox;
  readonly #wake: (task: string) => Promise<void>;
  /** Rounds of waking go in turn. All who ask while one runs share the next. */
  #lastRound: Promise<void> = Promise.resolve();
  #nextRound: Promise<void> | undefined;
  #hasBacklog = false;
  #stopped = false;
  #expireAt = 0;

  constructor(env: Needs, wake: (task: string) => Promise<void>) {
    this.#env = env;
    this.#mailbox = env.log.store.mailbox;
    this.#wake = wake;
  }

  /** Whether an event had so many waiters that some are still to be woken. */
  get isBusy(): boolean {
    return this.#hasBacklog;
  }

  /** Resolves once the event is stored. */
  async post(sending: Sending): Promise<Receipt> {
    const { clock, seals } = this.#env;
    const name = eventName(sending.name);
    const json = eventJson(sending.data);
    const sender = derivedId(sending.sender);
    const id = sending.key === undefined ? newId() : eventIdOf(sending.sender, name, sending.key);
    const event = { id, name, sender, at: clock.now(), data: JSON.stringify(seals.seal(json)) };
    const rules = { since: this.#since(), maxKept: MAX_KEPT, fits: [] as string[], misses: [] as string[] };
    let problem: string | undefined;
    let posted = await this.#mailbox.post(event, rules);
    for (; posted.outcome === "unchecked"; posted = await this.#mailbox.post(event, rules)) {
      const data: unknown = JSON.parse(json);
      for (const schema of posted.schemas) {
        // A schema that cannot be applied is no fault of the sender's, and is left to the task that has it.
        const found = await schemaProblem(JSON.parse(schema), data).catch(ignore);
        rules[found ? "misses" : "fits"].push(schema);
        problem = found || problem;
      }
    }
    const { outcome } = posted;
    if (outcome === "refused") throw refusal(name, problem);
    if (outcome === "full") throw noRoom();
    if (outcome !== "kept") await this.#wakeWaiters();
    return { name, outcome };
  }

  async take(waiter: Waiter, leaving: boolean): Promise<(Omit<Delivery, "data"> & { data: unknown }) | undefined> {
    const delivery = await this.#mailbox.take(waiter, { since: this.#since(), leaving });
    return delivery && { ...delivery, data: this.#env.seals.unseal(delivery.data) };
  }

  /** Wakes the tasks that a process did not live to wake, and removes old events. */
  async sweep(): Promise<void> {
    void this.#wakeWaiters();
    if (Date.now() < this.#expireAt) return;
    if ((await this.#mailbox.expire(this.#since(), EXPIRE_BATCH)) === 0) this.#expireAt = Date.now() + EXPIRE_MS;
  }

  stop(): Promise<void> {
    this.#stopped = true;
    return this.#lastRound;
  }

  #since(): number {
    return this.#env.clock.now() - KEEP_DAYS * 86_400_000;
  }

  #wakeWaiters(): Promise<void> {
    this.#nextRound ??= this.#lastRound.then(async () => {
      this.#nextRound = undefined;
      this.#hasBacklog = !this.#stopped && (await this.#wakeBatch());
      if (this.#hasBacklog) void this.#wakeWaiters();
    });
    this.#lastRound = this.#nextRound;
    return this.#nextRound;
  }

  /** Tells whether more may be left. A waiter is marked only afterwards, so a failure is made up for at a sweep. */
  async #wakeBatch(): Promise<boolean> {
    try {
      const waiters = await this.#mailbox.unwoken(WAKE_BATCH);
      if (waiters.length === 0) return false;
      await Promise.all(waiters.map(({ taskId }) => this.#wake(taskId)));
      await this.#mailbox.markWoken(waiters);
      return waiters.length === WAKE_BATCH;
    } catch (error) {
      this.#env.logger("warn", "Tasks could not be woken for their events; the next sweep will.", { error });
      return false;
    }
  }
}

function refusal(name: string, problem: string | undefined): TeamError {
  return new TeamError("event_invalid", `The event "${name}" fits no task that waits for it: ${problem}`, {
    hint: "Correct the data and send it again. It was not stored, and the tasks go on waiting.",
  });
}

function noRoom(): TeamError {
  const count = MAX_KEPT.toLocaleString("en");
  return new TeamError("events_full", `No task waits for this event, and ${count} from its sender are kept already.`, {
    hint: `Check that the names are those that the agent waits for. There is room again when one is taken, or is ${KEEP_DAYS} days old.`,
  });
}

/** Events of one sender, name and key count once. */
export function eventIdOf(sender: string, name: string, key: string): string {
  return derivedId(derivedId(sender), name, key);
}

export function senderOfTasks(person: string): string {
  return `task:${person}`;
}
