/**
 * One agent's side of an erasure, in two phases. Every agent must `stop` the tasks before any agent may `finish`, or a
 * running task could call an agent that has already erased. `stop` stores the erasure, so the agent finishes it even if
 * nobody asks again.
 */

import { messageOf, TeamError } from "../../core/errors.ts";
import type { Logger } from "../../core/redaction/logger.ts";
import { type Erasure, isEmpty, type Listing } from "../../core/task/erasure.ts";
import { isClient, personOf } from "../../core/task/owner.ts";
import { isEnded } from "../../core/task/wire.ts";
import { concurrencyLimit, sleep } from "../../core/waiting.ts";
import type { Store, TaskRow } from "../../store/store.ts";
import type { Runtime } from "../runtime.ts";
import { holdingsOf, type Keeping } from "./holdings.ts";
import { select } from "./selection.ts";

const SPACE = "erasures";
const RETRY_MS = 30_000;
const LOOK_MS = 100;
/** For a canceled task to cancel its children, and to enter what it has spent. */
const SETTLE_MS = 5000;

/** What an agent is asked to do, in this order. */
export interface ErasureSteps {
  personOf(run: string): Promise<string | null>;
  list(erasure: Erasure): Promise<Listing>;
  stop(erasure: Erasure): Promise<void>;
  finish(erasure: Erasure): Promise<void>;
}

export async function personOfRun(store: Store, run: string): Promise<string | null> {
  const row = await store.get(run);
  return row && isClient(row.owner) ? personOf(row.owner) : null;
}

export class Eraser implements ErasureSteps {
  readonly #keeping: Keeping;
  readonly #store: Store;
  readonly #runtime: Runtime;
  readonly #logger: Logger;
  readonly #inTurn = concurrencyLimit(1);
  #timer: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(keeping: Keeping, runtime: Runtime, logger: Logger) {
    this.#keeping = keeping;
    this.#store = keeping.store;
    this.#runtime = runtime;
    this.#logger = logger;
  }

  personOf(run: string): Promise<string | null> {
    return personOfRun(this.#store, run);
  }

  async list(erasure: Erasure): Promise<Listing> {
    return (await holdingsOf(this.#keeping, erasure)).listing;
  }

  async stop(erasure: Erasure): Promise<void> {
    await this.#store.records.put(SPACE, erasure.id, JSON.stringify(erasure));
    this.#finishLater();
    await this.#untilStopped(await this.#cancel(erasure));
  }

  /** An agent that the runs never reached skips the costly scrub. A repeat cannot tell that from rows already removed. */
  finish(erasure: Erasure, isAgain = false): Promise<void> {
    return this.#inTurn(async () => {
      await this.#untilStopped(await this.#cancel(erasure));
      const { listing, erase } = await holdingsOf(this.#keeping, erasure);
      if (isAgain || !erasure.runs || !isEmpty(listing)) await erase();
      await this.#store.records.delete(SPACE, erasure.id);
    });
  }

  /** Comes before the agent resumes any task, so that none goes on which an erasure was about to cancel. */
  async start(): Promise<void> {
    const pending = await this.#pending();
    for (const erasure of pending) await this.#cancel(erasure);
    if (pending.length > 0) void this.#finishPending(pending);
  }

  close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    return this.#inTurn(async () => undefined);
  }

  async #pending(): Promise<Erasure[]> {
    return (await this.#store.records.list(SPACE)).map(({ value }) => JSON.parse(value));
  }

  #finishLater(): void {
    if (this.#isClosed) return;
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      void this.#finishPending();
    }, RETRY_MS).unref();
  }

  async #finishPending(known?: Erasure[]): Promise<void> {
    try {
      await Promise.all((known ?? (await this.#pending())).map((erasure) => this.finish(erasure, true)));
    } catch (error) {
      this.#logger("warn", "An erasure is unfinished, and will be tried again.", { cause: messageOf(error) });
      this.#finishLater();
    }
  }

  /** Gives the tasks that some process still has work to do for. */
  async #cancel(erasure: Erasure): Promise<TaskRow[]> {
    const { tasks } = await select(this.#store, erasure);
    const busy = tasks.filter(({ state, dueAt }) => !isEnded(state) || dueAt !== null);
    await Promise.all(busy.map((row) => (isEnded(row.state) ? undefined : this.#runtime.cancel(row.id))));
    return busy;
  }

  /** A task that only waits for a child which does not answer may go. One that a live process holds may not. */
  async #untilStopped(tasks: TaskRow[]): Promise<void> {
    let busy = tasks;
    for (const deadline = Date.now() + SETTLE_MS; busy.length > 0 && Date.now() < deadline; ) {
      await sleep(LOOK_MS);
      const rows = await Promise.all(busy.map(({ id }) => this.#store.get(id)));
      busy = rows.filter((row): row is TaskRow => !!row && row.dueAt !== null);
    }
    const live = busy.length > 0 ? await this.#runtime.presence.live() : [];
    const held = busy.find(({ holder }) => holder !== null && live.includes(holder));
    if (held) throw new TeamError("unavailable", `Task ${held.id} is canceled, and has not stopped yet.`);
  }
}
