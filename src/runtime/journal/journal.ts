import type { Memory } from "../../core/agent/memory.ts";
import { TeamError } from "../../core/errors.ts";
import { derivedId } from "../../core/ids.ts";
import type { Earlier, Outcome } from "../../core/task/events.ts";
import { ignore } from "../../core/waiting.ts";
import type { Attempt } from "../attempt/attempt.ts";
import type { Branch } from "../attempt/pace.ts";
import type { Environment } from "../environment.ts";
import type { Guard } from "../policy/guard.ts";
import { enclosingGuard, enclosingStep, inTask } from "../scope.ts";
import { effectsLeft, mayRewordEffect, mixedUp } from "./ambiguity.ts";
import { confirmNothingUndone } from "./compensation.ts";
import { Outcomes } from "./outcomes.ts";
import { EFFECT } from "./recording.ts";
import { AlreadyDone, confirmRepeat, type Doubt } from "./repeat.ts";
import { Replay } from "./replay.ts";

/** What an operation is given while it is performed. */
export interface Performance {
  key: string;
  branch: Branch;
  /** It was begun before, or its like was, and nothing says that it had no effect. */
  mayHaveHappened: boolean;
  /** It is new, and an earlier try had an effect of its name that this one has not asked for. */
  mayBeReworded: boolean;
  /** Asks the person whether to do it again, and throws unless they say yes. */
  confirmRepeat(doubt?: Doubt): Promise<void>;
  noteEffect(): void;
}

export interface Operation<Stored, Result = Stored> {
  kind:
    | "step"
    | "call"
    | "generate"
    | "ask"
    | "approve"
    | "sleep"
    | "waitFor"
    | "emit"
    | "watch"
    | `memory.${keyof Memory}`;
  name: string;
  /** Its input, or the key that stands for it. */
  identity: unknown;
  /** A step's key, which is part of its name in the journal and is not shown. */
  suffix?: string | undefined;
  /** The identity under which 0.1.0 recorded it, where that differs. */
  formerIdentity?: unknown;
  /** The name of the step that it takes back, or false if it is known to take none back. */
  undoes?: string | false | undefined;
  /** Whether an earlier try's outcome stands for it, where its name does not say all. */
  fits?(earlier: Earlier): boolean;
  /** Whether, once begun, it goes on elsewhere, so that no rule can take it back. By default a wait does. */
  isUnderWay?(key: string): boolean;
  watcher?: Branch["watcher"];
  /** Withdraws a wait, which then fails with `canceled`. */
  signal?: AbortSignal | undefined;
  perform(performance: Performance): Promise<Stored>;
  /** Runs at the moment that the result is handed to the agent, first time and replay alike. */
  restore(stored: Stored): Result | Promise<Result>;
}

interface Request {
  key: string;
  label: string;
  /** The number of the result in direct answer to which the function asked for it. */
  follows: number | undefined;
  began: number;
  after: string | undefined;
  undoes: string | false | undefined;
  node: string | undefined;
  guard: Guard | undefined;
  operation: Operation<unknown>;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

type Named = Pick<Operation<unknown>, "kind" | "name" | "identity" | "formerIdentity" | "suffix">;

function baseOf({ kind, name, suffix, identity }: Named): string {
  return derivedId(kind, suffix === undefined ? name : `${name} ${suffix}`, identity);
}

const REPLAYING: Branch = { waits: false };

/**
 * Records an agent's operations and replays them. Results are handed over one a turn, in the order of the log, first
 * time and replay alike, so a race has the same winner. What is recorded comes first, then what an earlier try
 * finished, and only then does anything new start.
 */
export class Journal {
  readonly #env: Environment;
  readonly #attempt: Attempt;
  readonly #outcomes: Outcomes;
  /** False for an agent with checkpoints of its own, which does not repeat its whole path. */
  readonly #ordered: boolean;
  readonly #currentNode: Environment["currentNode"];
  /** How many results the function had gone on from before this attempt. */
  readonly #passed: number;
  readonly #occurrences = new Map<string, number>();
  /** Asked for by the function and not yet handed a result. */
  readonly #requests = new Map<string, Request>();
  /** Of those, the ones that have no result and have not been started. */
  readonly #held = new Set<Request>();
  /** Committed results that are yet to be handed over, in order. */
  readonly #results = new Map<string, Outcome>();
  #replay: Replay | undefined;
  #handed = 0;
  #lastHanded: Pick<Request, "key" | "label"> | undefined;
  #justHanded = false;
  /** A result is being restored or reused, and the next waits for it. */
  #busy = false;
  #pumping = false;
  #onReplayed: (() => void) | undefined;
  #onCaughtUp: (() => void) | undefined;
  #onIdle: (() => void) | undefined;

  constructor(env: Environment, attempt: Attempt) {
    const { recording } = attempt;
    this.#env = env;
    this.#attempt = attempt;
    this.#outcomes = new Outcomes(attempt, env);
    this.#ordered = !env.checkpointed;
    this.#currentNode = env.currentNode;
    this.#passed = recording.passed;
    attempt.onExit((exit) => this.#close(exit.kind === "fail" || exit.kind === "end" ? exit.error : undefined));
    if (!this.#ordered || recording.started.size === 0) return;
    this.#results = new Map(recording.finished);
    this.#replay = new Replay(recording, {
      onDiverged: (error) => attempt.exit({ kind: "fail", error }),
      onSuspected: (text) => attempt.report({ type: "warning", text }),
    });
    attempt.pace.enter(REPLAYING);
  }

  get replaying(): boolean {
    return this.#replay !== undefined && this.#results.size > 0;
  }

  get handed(): number {
    return this.#handed;
  }

  /** Whether something is recorded that the function has not asked for, or has not been given. */
  get isBehind(): boolean {
    return this.replaying || this.#replay?.hasVisitedAll === false;
  }

  /** Tells when the replay is over, before anything new starts. */
  onCaughtUp(listener: () => void): void {
    this.#onCaughtUp = listener;
  }

  /** Why the replay seems to have lost its way, if it does. */
  get suspicion(): TeamError | undefined {
    return this.#replay?.suspicion;
  }

  /** Whether an earlier attempt or try has been beyond the place at which the function now stands. */
  get hasPassed(): boolean {
    const { recording } = this.#attempt;
    if (this.#ordered) return this.#handed <= this.#passed || recording.wasPassedEarlier(this.#lastHanded?.key);
    const node = this.#currentNode?.();
    const isAhead = (key: string): boolean => {
      const [base = "", occurrence] = key.split("#");
      return Number(occurrence) > (this.#occurrences.get(base) ?? 0);
    };
    return !!node && (node.hasAnswerAhead || recording.operationsOf(node.id).some(isAhead));
  }

  /** Runs the agent's function, and resolves once it has returned and has taken all that is recorded. */
  async follow<T>(run: () => Promise<T>): Promise<T> {
    const attempt = this.#attempt;
    const returned = await new Promise<T>((resolve, reject) => {
      // An operation under way is not cut off for a stray exception, and the function may still get to its end.
      const fail = (error: unknown): void => {
        if (!this.#onIdle)
          attempt.report({ type: "warning", text: "A timer or a callback of the agent threw. Its log has the cause." });
        this.#onIdle ??= () => reject(error);
        this.#pump();
      };
      attempt.onExit(
        inTask({ fail, pending: this.#replay?.pending }, () => void (async () => run())().then(resolve, reject)),
      );
    });
    if (this.replaying) {
      await new Promise<void>((resolve) => {
        this.#onReplayed = resolve;
        this.#pump();
      });
    }
    if (!this.#ordered || attempt.stopped || !attempt.recording.followsEarlierTry) return returned;
    await confirmNothingUndone(attempt);
    for (const { label } of effectsLeft(attempt.recording)) {
      attempt.report({
        type: "warning",
        text: `An earlier try made the ${label}, and this one did not. Its effect stands.`,
      });
    }
    return returned;
  }

  run<Stored, Result>(operation: Operation<Stored, Result>): Promise<Result> {
    const attempt = this.#attempt;
    const { recording } = attempt;
    const step = enclosingStep(this);
    if (step !== undefined) return Promise.reject(nested(operation.kind, step));
    if (attempt.stopped) return new Promise(ignore);
    const result = new Promise<Result>((resolve, reject) => {
      const undoes = this.#undoneBy(operation);
      const key = this.#keyOf(operation);
      const label = labelOf(operation.kind, operation.name);
      const follows = this.#justHanded ? this.#handed : undefined;
      // Beside other branches, and after work of its own, nothing says which result led here.
      const isLed = this.#justHanded || this.#requests.size === 0;
      const after =
        this.#ordered && isLed && operation.kind === "step"
          ? derivedId(this.#lastHanded?.label ?? "").slice(0, 8)
          : undefined;
      const confusion = recording.followsEarlierTry && mixedUp(recording, key, after);
      if (confusion) return attempt.exit({ kind: "fail", error: confusion });
      const node = this.#currentNode?.()?.id;
      const request = {
        began: this.#handed,
        key,
        label,
        follows,
        after,
        undoes,
        node,
        guard: operation.kind === "watch" ? undefined : enclosingGuard(this),
        operation,
        resolve,
        reject,
      } as Request;
      const recorded = recording.finished.get(key);
      this.#requests.set(key, request);
      this.#replay?.visit(key);
      if (!recorded && !this.#replay && !recording.followsEarlierTry) return void this.#start(request);
      if (!recorded) this.#held.add(request);
      else if (!this.#ordered) this.#results.set(key, recorded);
      this.#pump();
    });
    // The loser of a race is often never awaited, and its failure must not end the process.
    result.catch(ignore);
    return result;
  }

  /** The key that this operation would get now. */
  nextKeyOf(operation: Named): string {
    const base = baseOf(operation);
    return `${base}#${(this.#occurrences.get(base) ?? 0) + 1}`;
  }

  /** Whether a replay expects this operation next. */
  isDue(key: string): boolean {
    return this.#replay?.isNext(key) ?? false;
  }

  /** With a reason, rejects what the function still awaits. Without one, those promises stay pending. */
  #close(reason: TeamError | undefined): void {
    this.#replay?.close();
    if (reason) for (const request of this.#requests.values()) request.reject(reason);
    this.#requests.clear();
  }

  #undoneBy({ undoes, ...named }: Named & Pick<Operation<unknown>, "undoes">): string | false | undefined {
    if (typeof undoes !== "string") return undoes;
    const base = baseOf({ ...named, name: undoes });
    const latest = this.#occurrences.get(base);
    if (latest) return `${base}#${latest}`;
    // A refund must be made all the same.
    const text = `The step "${named.name}" undoes "${undoes}", but no step has run with that name and its \`key\`.`;
    if (!this.replaying) this.#attempt.report({ type: "warning", text });
    return undefined;
  }

  #keyOf(operation: Named): string {
    const { started, earlier } = this.#attempt.recording;
    const former = operation.formerIdentity && baseOf({ ...operation, identity: operation.formerIdentity });
    const base = former && (started.has(`${former}#1`) || earlier.has(`${former}#1`)) ? `${former}` : baseOf(operation);
    const occurrence = (this.#occurrences.get(base) ?? 0) + 1;
    this.#occurrences.set(base, occurrence);
    return `${base}#${occurrence}`;
  }

  #pump(): void {
    if (this.#pumping) return;
    this.#pumping = true;
    setImmediate(() => {
      this.#pumping = false;
      this.#justHanded = false;
      this.#replay?.moved();
      if (!this.#attempt.stopped && !this.#busy) this.#advance();
    });
  }

  #advance(): void {
    const [next] = this.#results;
    const request = next && this.#requests.get(next[0]);
    if (request) return this.#alone(this.#handOver(request, next[1]));
    if (!next) {
      this.#onReplayed?.();
      if (this.#replay?.hasVisitedAll) this.#endReplay();
      if (this.#startHeld()) return;
    }
    if (this.#requests.size === 0) this.#onIdle?.();
    const returned = this.#onReplayed !== undefined;
    if (returned || this.#requests.size > 0) {
      this.#replay?.watch({ waiting: [...this.#requests.values()], handed: this.#handed, returned });
    }
  }

  /** Reuses the earliest result that is asked for, and tells that it does. With none, starts all that may start. */
  #startHeld(): boolean {
    const { recording } = this.#attempt;
    const ready = [...this.#held].filter(({ key }) => !this.#replay || recording.started.has(key));
    const [reused] = ready
      .flatMap((request) => {
        const earlier = recording.reusable(request.key);
        return earlier && request.operation.fits?.(earlier) !== false ? { request, ...earlier } : [];
      })
      .sort((a, b) => a.place - b.place);
    if (reused) this.#alone(this.#start(reused.request, reused.outcome));
    else for (const request of ready) void this.#start(request);
    return reused !== undefined;
  }

  #alone(work: Promise<void>): void {
    const { pace } = this.#attempt;
    const branch = { waits: false };
    this.#busy = true;
    pace.enter(branch);
    void work.then(() => {
      this.#busy = false;
      this.#pump();
      pace.leave(branch);
    });
  }

  #endReplay(): void {
    this.#replay?.close();
    this.#replay = undefined;
    this.#attempt.pace.leave(REPLAYING);
    this.#onCaughtUp?.();
  }

  async #handOver({ key, label, operation, resolve, reject }: Request, outcome: Outcome): Promise<void> {
    let settle: () => void;
    try {
      const result = await operation.restore(await this.#outcomes.open(outcome));
      settle = () => resolve(result);
    } catch (error) {
      settle = () => reject(error);
    }
    if (this.#attempt.stopped) return;
    this.#results.delete(key);
    this.#requests.delete(key);
    this.#handed += 1;
    this.#lastHanded = { key, label };
    this.#justHanded = true;
    settle();
  }

  async #start(request: Request, reused?: Outcome): Promise<void> {
    const attempt = this.#attempt;
    const { recording, pace } = attempt;
    const { key, label, follows, after, undoes, node, operation } = request;
    const branch: Branch = { waits: !/^(step|generate|memory)/.test(operation.kind) };
    Object.assign(branch, { signal: operation.signal, began: request.began, watcher: operation.watcher });
    const mayHaveHappened = recording.hasRun(key) || recording.mayHaveHappened(key);
    this.#held.delete(request);
    // It is left to the process that takes the task next.
    if (pace.isWindingDown) return pace.enter({ waits: true });
    const isUnderWay = recording.hasRun(key) && (operation.isUnderWay?.(key) ?? branch.waits);
    const guard = reused || isUnderWay ? undefined : request.guard;
    const own = operation.kind === "approve" || undefined;
    const start = { type: "operation_started", key, label, follows, after, undoes, node, own } as const;
    if (!recording.started.has(key)) attempt.append(guard?.isOpen === false ? { ...start, held: true } : start);
    if (!reused && recording.isOutdated(key)) {
      attempt.report({ type: "warning", text: `The ${label} is not reused, since what led to it has changed.` });
    }
    pace.enter(branch);
    let outcome = reused;
    try {
      if (!branch.waits) await pace.resume();
      // A process that wakes from a freeze must not repeat what its successor has finished. A dry run stops here.
      if (!(await attempt.writer.holds()) || attempt.stopped) return;
      if (guard) {
        // A refusal now does not settle what an earlier start may have done.
        await guard.pass(branch).catch((error: unknown) => {
          throw mayHaveHappened && error instanceof TeamError ? Object.assign(error, { uncertain: true }) : error;
        });
        if (!(await attempt.writer.holds()) || attempt.stopped) return;
      }
      if (!recording.hasRun(key)) attempt.append(start);
      const mayBeReworded = this.#ordered && mayRewordEffect(recording, key);
      const performance: Performance = {
        ...{ key, branch, mayHaveHappened, mayBeReworded },
        confirmRepeat: (doubt = mayBeReworded ? "reworded" : "unknown") =>
          confirmRepeat(this.#env, attempt, { key, label, branch }, doubt),
        noteEffect: () => this.#noteEffect(request),
      };
      outcome ??= this.#outcomes.ofValue(await operation.perform(performance));
    } catch (error) {
      outcome = error instanceof AlreadyDone ? error.outcome : this.#outcomes.ofFailure(error);
    }
    if (attempt.stopped) return;
    if (operation.signal?.aborted && !reused)
      outcome = this.#outcomes.ofFailure(new TeamError("canceled", `The ${label} was withdrawn.`));
    const finishing: Branch = { waits: false };
    pace.enter(finishing);
    pace.leave(branch);
    attempt.append({ type: "operation_finished", key, outcome });
    if (!(await attempt.writer.committed())) return;
    await pace.resume();
    // From here on the function knows more than it did when the rest was recorded, and may rightly leave that path.
    if (this.#replay) this.#endReplay();
    this.#results.set(key, outcome);
    this.#pump();
    setImmediate(() => pace.leave(finishing));
  }

  #noteEffect({ key, label }: Request): void {
    const attempt = this.#attempt;
    if (attempt.stopped || attempt.recording.effects.has(key)) return;
    attempt.append({ type: "activity_reported", activity: { type: "note", kind: EFFECT, data: label }, key });
  }
}

export function nested(kind: string, step: string): TeamError {
  return new TeamError("nested_operation", `task.${kind} was used inside the step "${step}".`, {
    hint: "A step is recorded as a whole. Move the operation out of it.",
  });
}

/** How an operation is named in the log, and to people. */
export function labelOf(kind: string, name: string | undefined): string {
  return name ? `${kind} ${JSON.stringify(name.slice(0, 60))}` : kind;
}
