import type { LoggedEvent, TaskEvent } from "../core/task/events.ts";
import { personOf } from "../core/task/owner.ts";
import { isEnded } from "../core/task/wire.ts";
import { backoffMs, ignore, sleep } from "../core/waiting.ts";
import type { Job } from "../queue/queue.ts";
import { Slots } from "../queue/slots.ts";
import type { TaskRow } from "../store/store.ts";
import { Attempt, type Claim } from "./attempt/attempt.ts";
import { conversationBefore, nextLookAt } from "./attempt/history.ts";
import type { Schedule } from "./clock.ts";
import type { Environment } from "./environment.ts";
import { runAttempt } from "./life.ts";
import { Presence } from "./presence.ts";

const SWEEP_MS = 1000;
/** For each owner and priority. */
const SWEEP_LIMIT = 1000;
/** A task that is due later than this is left to a sweep, so that it takes no memory until then. */
const QUEUE_AHEAD_MS = 60_000;
const PRUNE_MS = 60_000;
const RELEASE_TIMEOUT_MS = 3000;
/** After this many crashes a task runs apart from other such tasks, so that only the guilty one is blamed. */
const SUSPECT_CRASHES = 1;

export interface SchedulerMode {
  /** Resume every unfinished task. Otherwise only those that a request touches. */
  resume: boolean;
}

function jobOf({ id, owner, priority, dueAt, lease }: TaskRow): Job {
  return { taskId: id, person: personOf(owner), priority, dueAt: dueAt ?? 0, lease };
}

/** Claims an agent's due tasks for this process and runs them. */
export class Scheduler {
  readonly #env: Environment;
  readonly presence: Presence;
  readonly #slots: Slots;
  readonly #suspects = new Slots(1);
  /** Tasks that this process runs, or is about to. */
  readonly #running = new Map<string, { attempt?: Attempt | undefined }>();
  readonly #stopping = new AbortController();
  readonly #shutdown = new AbortController();
  /** The other processes that were alive at the last sweep. */
  #others: readonly string[] = [];
  /** How many new tasks are being stored with their claim. */
  #admitting = 0;
  #upkeep: Promise<void> | undefined;
  #queueClosed: Promise<void> | undefined;

  constructor(env: Environment) {
    this.#env = env;
    this.presence = new Presence(env.log.store, env.leaseMs);
    this.#slots = new Slots(env.concurrency);
  }

  /** Whether this process has a task in hand, or one is due that no other is known to have. */
  async isBusy(aheadMs: number = SWEEP_MS): Promise<boolean> {
    const { store } = this.#env.log;
    if (this.#running.size > 0 || this.#env.events.isBusy) return true;
    const heard = (await store.holders()).filter(({ expiresAt }) => expiresAt > Date.now()).map(({ id }) => id);
    return (await store.due(Date.now() + aheadMs, heard, 1)).length > 0 || this.#running.size > 0;
  }

  async start(mode: SchedulerMode): Promise<void> {
    await this.presence.beat();
    await this.#env.queue.start({
      run: (job) => this.#work(job),
      waiting: async (limit) => {
        const due = await this.#env.log.store.due(Date.now(), [this.presence.id, ...this.#others], limit);
        return due.map(jobOf);
      },
    });
    this.#upkeep = this.#keepUp(mode);
    this.#env.clock.track?.(this.#schedule());
  }

  #schedule(): Schedule {
    const { log } = this.#env;
    const waiting = (): Promise<TaskRow[]> => log.store.due(Number.MAX_SAFE_INTEGER, [], Number.MAX_SAFE_INTEGER);
    return {
      isBusy: () => this.isBusy(0),
      nextDueInMs: async () => Math.min(...(await waiting()).map(({ dueAt }) => dueAt ?? Infinity)) - Date.now(),
      jumped: async (ms) => {
        for (const { id } of await waiting()) {
          const row = await log.update(id, ({ dueAt }) => ({ set: { dueAt: dueAt && dueAt - ms } }));
          if (row) this.wake(row);
        }
      },
    };
  }

  /** Stores a new task. When a slot is free, the same commit also claims it. */
  async admit(row: TaskRow, events: TaskEvent[]): Promise<{ row: TaskRow; events: LoggedEvent[] }> {
    const { log, queue } = this.#env;
    const isDue = row.dueAt !== null && row.dueAt <= row.createdAt;
    const person = personOf(row.owner);
    const leave = isDue && !this.#stopping.signal.aborted ? queue.bypass?.(person) : undefined;
    if (!leave || !this.#slots.tryTake(person)) {
      leave?.();
      const created = await log.create(row, events);
      this.wake(created.row);
      return created;
    }
    let started = false;
    this.#admitting += 1;
    try {
      const held = { ...row, holder: this.presence.id, lease: 1 };
      const created = await log.create(held, [...events, { type: "attempt_started" }]);
      started = created.events.length > 0;
      if (started)
        await this.#execute(created.row, created.events, { at: row.createdAt, slots: this.#slots, onYield: leave });
      else this.wake(created.row);
      return created;
    } catch (error) {
      // The commit may have gone through with only its reply lost, and no sweep takes a task from its own process.
      this.wake(row);
      throw error;
    } finally {
      this.#admitting -= 1;
      if (!started) {
        this.#slots.give(person);
        leave();
      }
    }
  }

  /** Queues a task that is due. A failure is left to the sweep, since the task itself is stored. */
  wake(row: TaskRow): void {
    const { id, state, dueAt, holder } = row;
    // A job that finds nothing to claim would still count against the agent's rate.
    if (holder !== null && this.#others.includes(holder)) return;
    if (dueAt === null || this.#running.has(id) || this.#stopping.signal.aborted) return;
    if (row.state !== "submitted" && dueAt > Date.now() + QUEUE_AHEAD_MS) return;
    const job = jobOf(row);
    // An ended task has only its caller to wake and its children to cancel, who spend for as long as it waits in line.
    const taken = isEnded(state) && dueAt <= Date.now() ? this.#work(job) : this.#env.queue.add(job);
    taken.catch((error: unknown) => {
      this.#env.logger("warn", "A task could not be queued; the next sweep will.", { task: id, error });
    });
  }

  get isStopping(): boolean {
    return this.#stopping.signal.aborted;
  }

  /**
   * Takes no more tasks, and gives those that run `finishMs` to finish. After that each is handed back, for another
   * process to resume, as soon as it has no step or model call in flight. At `drainMs` those are cut off.
   */
  async stop(drainMs: number, finishMs: number): Promise<void> {
    const cutAt = Date.now() + drainMs;
    this.#stopping.abort();
    this.#queueClosed ??= this.#env.queue.close().catch(ignore);
    await this.#idle(finishMs);
    await this.#idle(cutAt - Date.now(), (attempt) => attempt.pace.windDown(() => attempt.exit({ kind: "hand_back" })));
    await this.#idle(RELEASE_TIMEOUT_MS, (attempt) => attempt.exit({ kind: "hand_back" }));
    this.#shutdown.abort();
    await Promise.all([this.#queueClosed, this.#upkeep, this.#env.events.stop()]);
    await this.presence.leave().catch(ignore);
  }

  /** `urge` is repeated, since a task that was being claimed gets its attempt later. */
  async #idle(timeoutMs: number, urge: (attempt: Attempt) => void = ignore): Promise<void> {
    const deadline = Date.now() + timeoutMs;
    while (this.#running.size + this.#admitting > 0 && Date.now() < deadline) {
      for (const { attempt } of this.#running.values()) if (attempt) urge(attempt);
      await sleep(5);
    }
  }

  async #work({ taskId }: Job): Promise<boolean> {
    if (this.#running.has(taskId)) return false;
    this.#running.set(taskId, {});
    for (let failures = 0; !this.#stopping.signal.aborted; failures += 1) {
      try {
        if (await this.#resume(taskId)) return true;
        break;
      } catch (error) {
        if (failures === 0) this.#env.logger("warn", "A task cannot be claimed yet.", { task: taskId, error });
        await sleep(backoffMs(failures, 50, 2000));
      }
    }
    this.#running.delete(taskId);
    return false;
  }

  /** Resolves to true when the attempt has given up its slot, or to false if there was nothing to claim. */
  async #resume(taskId: string): Promise<boolean> {
    const { log } = this.#env;
    const seen = await log.store.get(taskId);
    if (!seen || seen.dueAt === null) return false;
    const abandoned = seen.holder !== null && seen.holder !== this.presence.id;
    if (abandoned && (await this.presence.live()).includes(seen.holder ?? "")) return false;
    const opening = await this.#opening(seen, abandoned);
    if (!opening) return false;
    const job = jobOf(seen);
    const suspect = abandoned && seen.crashes >= SUSPECT_CRASHES;
    if (suspect) await this.#suspects.take(job);
    const slots = isEnded(seen.state) ? new Slots(1) : this.#slots;
    await slots.take(job);
    let started = false;
    try {
      await this.presence.beat();
      const at = Date.now();
      const row = await this.#claim(seen, abandoned, opening);
      if (!row) return false;
      const events = await log.events(taskId);
      started = true;
      await new Promise<void>((onYield) => void this.#execute(row, events, { at, slots, onYield }));
      return true;
    } finally {
      if (!started) slots.give(job.person);
      if (suspect) this.#suspects.give(job.person);
    }
  }

  /** The events with which an attempt starts. A task that was put off takes its history now, or is put off again. */
  async #opening(seen: TaskRow, abandoned: boolean): Promise<TaskEvent[] | undefined> {
    const { log } = this.#env;
    const wasPutOff = seen.state === "submitted" && !seen.retryOf && (seen.dueAt ?? 0) > seen.createdAt;
    if (!wasPutOff) return [{ type: "attempt_started", ...(abandoned && { afterCrash: true }) }];
    if ((seen.dueAt ?? 0) > Date.now()) return undefined;
    const { earlier, underWay } = await conversationBefore(log, seen);
    if (underWay.length === 0) return [{ type: "history_frozen", earlier }, { type: "attempt_started" }];
    const later = { set: { dueAt: nextLookAt(seen) } };
    const row = await log.update(seen.id, ({ state }) => (state === "submitted" ? later : undefined));
    // It still counts as running here, which it no longer does by the next turn.
    if (row) setImmediate(() => this.wake(row));
    return undefined;
  }

  #claim(seen: TaskRow, abandoned: boolean, opening: TaskEvent[]): Promise<TaskRow | undefined> {
    return this.#env.log.update(seen.id, (row) => {
      const isDue = row.dueAt !== null && row.dueAt <= Date.now();
      if (row.holder !== seen.holder || row.lease !== seen.lease || !isDue || this.#stopping.signal.aborted)
        return undefined;
      return {
        events: isEnded(row.state) ? [] : opening,
        set: { holder: this.presence.id, lease: row.lease + 1, crashes: row.crashes + (abandoned ? 1 : 0) },
      };
    });
  }

  async #execute(
    row: TaskRow,
    events: readonly LoggedEvent[],
    claim: Pick<Claim, "at" | "slots" | "onYield">,
  ): Promise<void> {
    const seat: { attempt?: Attempt | undefined } = {};
    this.#running.set(row.id, seat);
    const view = await this.#env.log.view(row, events);
    const attempt = new Attempt(this.#env, { row, events, view, shutdown: this.#shutdown.signal, ...claim });
    seat.attempt = attempt;
    void runAttempt(this.#env, attempt).then(() => {
      // A Map's outgrown tables keep their entries until a full collection, and would keep the whole attempt.
      seat.attempt = undefined;
      this.#running.delete(row.id);
      if (attempt.writer.row.holder === null) this.wake(attempt.writer.row);
    });
  }

  async #keepUp({ resume }: SchedulerMode): Promise<void> {
    const { log, logger, keep, leaseMs } = this.#env;
    const { signal } = this.#shutdown;
    const sweepMs = Math.min(SWEEP_MS, leaseMs / 5);
    let pruneAt = 0;
    while (!signal.aborted) {
      try {
        await this.presence.beat();
        const horizon = Date.now() + SWEEP_MS;
        const live = resume ? await this.presence.live() : [];
        this.#others = live.filter((id) => id !== this.presence.id);
        const due = resume ? await log.store.due(horizon, live, SWEEP_LIMIT) : [];
        for (const row of due) this.wake(row);
        if (resume) await this.#env.events.sweep();
        const mayPrune = (await this.#env.accounts?.isCaughtUp()) ?? true;
        if (mayPrune && (keep.ageMs || keep.count) && Date.now() >= pruneAt) {
          const retention = { before: keep.ageMs && Date.now() - keep.ageMs, count: keep.count || undefined };
          // The heartbeat and the sweep wait meanwhile, so a long history goes a part at each sweep.
          const until = Date.now() + sweepMs;
          let more = true;
          while (more && !signal.aborted && Date.now() < until) more = (await log.store.prune(retention)) > 0;
          if (!more) pruneAt = Date.now() + Math.min(PRUNE_MS, keep.ageMs || PRUNE_MS);
        }
      } catch (error) {
        logger("warn", "The sweep for due tasks failed.", { error });
      }
      await sleep(sweepMs, signal).catch(ignore);
    }
  }
}
