import { TeamError } from "../core/errors.ts";
import type { Outcome } from "../core/events.ts";
import { derivedId } from "../core/ids.ts";
import type { Redact } from "../core/logger.ts";
import { ignore } from "../core/waiting.ts";
import type { Attempt } from "./attempt.ts";
import { errorOf, failureOutcome } from "./outcome.ts";
import type { Branch, Pace } from "./pace.ts";
import type { Recording } from "./recording.ts";

/** A replay gets this long, plus twice what it took the first time, to reach the next recorded operation. */
const PATIENCE_MS = 2000;

export interface Operation<Stored, Result = Stored> {
  kind: "step" | "call" | "generate" | "ask" | "approve";
  name: string;
  /** Its input, or the key that stands for it. */
  identity: unknown;
  perform(key: string, branch: Branch): Promise<Stored>;
  /** Runs at the moment that the result is handed to the agent, first time and replay alike. */
  restore(stored: Stored): Result;
}

interface Request {
  key: string;
  label: string;
  branch: Branch;
  perform(): Promise<unknown>;
  settle(outcome: Outcome): void;
}

interface JournalOptions {
  attempt: Attempt;
  pace: Pace;
  recording: Recording;
  redact: Redact;
  /** False for an agent with checkpoints of its own, which does not repeat its whole path. */
  ordered: boolean;
  onDiverged(error: TeamError): void;
}

/**
 * Records an agent's operations and replays them. Results are handed over one a turn, in the order of the
 * log, first time and replay alike, so a race has the same winner. Nothing new starts until the replay has
 * asked for all that is recorded.
 */
export class Journal {
  readonly #options: JournalOptions;
  readonly #occurrences = new Map<string, number>();
  /** Asked for by the function and not yet handed a result. */
  readonly #requests = new Map<string, Request>();
  /** Recorded, and not yet asked for in this attempt. */
  readonly #unvisited: Set<string>;
  /** Committed results that are yet to be handed over, in order. */
  readonly #results: Map<string, Outcome>;
  readonly #origins = new WeakMap<object, string>();
  /** Operations held back until the replay has caught up; undefined once it has. */
  #held: Request[] | undefined;
  #pumping = false;
  #stallTimer: NodeJS.Timeout | undefined;

  constructor(options: JournalOptions) {
    const { recording, ordered } = options;
    this.#options = options;
    this.#unvisited = new Set(ordered ? recording.started.keys() : []);
    this.#results = new Map(ordered ? recording.finished : []);
    this.#held = this.#unvisited.size > 0 ? [] : undefined;
  }

  get replaying(): boolean {
    return this.#held !== undefined && this.#results.size > 0;
  }

  run<Stored, Result>(operation: Operation<Stored, Result>): Promise<Result> {
    const { attempt, recording, ordered } = this.#options;
    if (attempt.stopped) return new Promise(ignore);
    const key = this.#keyOf(operation);
    const branch: Branch = { waits: operation.kind !== "step" && operation.kind !== "generate" };
    const result = new Promise<Result>((resolve, reject) => {
      const settle = (outcome: Outcome): void => {
        const error = errorOf(outcome);
        if (!error) return resolve(operation.restore(outcome.value as Stored));
        this.#origins.set(error, key);
        reject(error);
      };
      const label = `${operation.kind} ${JSON.stringify(operation.name.slice(0, 60))}`;
      const request = { key, label, branch, settle, perform: () => operation.perform(key, branch) };
      this.#requests.set(key, request);
      this.#unvisited.delete(key);
      const recorded = recording.finished.get(key);
      if (recorded && !ordered) this.#results.set(key, recorded);
      if (!recorded && this.#held) this.#held.push(request);
      else if (!recorded) void this.#start(request);
      if (recorded || this.#held) this.#pump();
    });
    // The loser of a race is often never awaited, and its failure must not end the process.
    result.catch(ignore);
    return result;
  }

  /** The key of the operation that threw this error. */
  originOf(error: object): string | undefined {
    return this.#origins.get(error);
  }

  /** The error for a function that has not asked for all that is recorded. */
  divergence(): TeamError | undefined {
    const expected = this.#options.recording.started.get(this.#expected ?? "");
    if (!expected) return undefined;
    const instead = this.#held?.find(({ key }) => !this.#options.recording.started.has(key));
    const found = instead ? `it asked for ${instead.label}, which is new or has other input` : "it never asked for it";
    return new TeamError("replay_diverged", `The task had recorded ${expected.label}, but on resuming ${found}.`, {
      hint: "Start a new run if the agent's code changed. Otherwise move clocks and random values into task.step, or give the operation a key.",
    });
  }

  /** With a reason, rejects what the function still awaits. Without one, those promises stay pending. */
  close(reason?: TeamError): void {
    clearTimeout(this.#stallTimer);
    if (reason) for (const request of this.#requests.values()) request.settle(failureOutcome(reason));
    this.#requests.clear();
  }

  get #expected(): string | undefined {
    const [next = ""] = this.#results.keys();
    return this.#unvisited.has(next) ? next : this.#unvisited.values().next().value;
  }

  #keyOf({ kind, name, identity }: Pick<Operation<unknown>, "kind" | "name" | "identity">): string {
    const base = derivedId(kind, name, identity);
    const occurrence = (this.#occurrences.get(base) ?? 0) + 1;
    this.#occurrences.set(base, occurrence);
    return `${base}#${occurrence}`;
  }

  async #start({ key, label, branch, perform }: Request): Promise<void> {
    const { attempt, pace, recording, redact } = this.#options;
    if (!recording.started.has(key)) attempt.append({ type: "operation_started", key, label });
    pace.enter(branch);
    let outcome = recording.inherited.get(key)?.outcome;
    try {
      if (!branch.waits) await pace.resume();
      // A process that wakes from a freeze must not repeat what its successor has finished.
      if (!(await attempt.writer.holds()) || attempt.stopped) return;
      outcome ??= JSON.parse(JSON.stringify({ value: await perform() })) as Outcome;
    } catch (error) {
      outcome = failureOutcome(error);
    }
    if (attempt.stopped) return;
    const finishing: Branch = { waits: false };
    pace.enter(finishing);
    pace.leave(branch);
    outcome = redact(outcome);
    attempt.append({ type: "operation_finished", key, outcome });
    if (!(await attempt.writer.committed())) return;
    await pace.resume();
    this.#results.set(key, outcome);
    this.#pump();
    setImmediate(() => pace.leave(finishing));
  }

  #pump(): void {
    if (this.#pumping) return;
    this.#pumping = true;
    setImmediate(() => {
      this.#pumping = false;
      clearTimeout(this.#stallTimer);
      if (!this.#options.attempt.stopped) this.#advance();
    });
  }

  #advance(): void {
    const [next] = this.#results;
    const request = next && this.#requests.get(next[0]);
    if (request) {
      this.#results.delete(request.key);
      this.#requests.delete(request.key);
      request.settle(next[1]);
      this.#options.pace.review();
      if (this.#held || this.#results.size > 0) this.#pump();
    } else if (this.#unvisited.size === 0) {
      const held = this.#held ?? [];
      this.#held = undefined;
      for (const waiting of held) void this.#start(waiting);
    } else if (this.#requests.size > 0) this.#awaitProgress();
  }

  /** The function may be in a wait that is not journalled, so only time tells a slow replay from a lost one. */
  #awaitProgress(): void {
    const { recording, onDiverged } = this.#options;
    const tookMs = recording.started.get(this.#expected ?? "")?.afterMs ?? 0;
    this.#stallTimer = setTimeout(
      () => {
        const error = this.divergence();
        if (error) onDiverged(error);
      },
      PATIENCE_MS + 2 * tookMs,
    );
  }
}
