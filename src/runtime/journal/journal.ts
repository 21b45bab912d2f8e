import type { TeamError } from "../../core/errors.ts";
import { derivedId } from "../../core/ids.ts";
import type { Outcome } from "../../core/task/events.ts";
import type { Bilingual } from "../../core/text/language.ts";
import { ignore, unawaited } from "../../core/waiting.ts";
import type { Attempt } from "../attempt/attempt.ts";
import type { Branch } from "../attempt/pace.ts";
import type { Environment } from "../environment.ts";
import { enclosingGuard, enclosingStep, inTask } from "../scope.ts";
import { effectsLeft, mixedUp } from "./ambiguity.ts";
import { confirmNothingUndone } from "./compensation.ts";
import { baseOf, labelOf, type Named, nested, Occurrences, type Operation, type Request } from "./operation.ts";
import { Outcomes } from "./outcomes.ts";
import { perform } from "./perform.ts";
import { Replay } from "./replay.ts";

const REPLAYING: Branch = { waits: false };
const STRAY_EXCEPTION: Bilingual = {
  en: "A timer or a callback of the agent threw. Its log has the cause.",
  ko: "에이전트의 타이머나 콜백에서 예외가 발생했습니다. 원인은 에이전트의 로그에 있습니다.",
};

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
  readonly #occurrences = new Occurrences();
  /** Asked for by the function and not yet handed a result. */
  readonly #requests = new Map<string, Request>();
  /** Of those, the ones that have no result and have not been started. */
  readonly #held = new Set<Request>();
  /** Committed results that are yet to be handed over, in order. */
  readonly #results = new Map<string, Outcome>();
  #replay: Replay | undefined;
  /** How many results the function has been given. */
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
      onSuspected: (warning) => attempt.tell("warning", warning),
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
      return Number(occurrence) > this.#occurrences.count(base);
    };
    return !!node && (node.hasAnswerAhead || recording.operationsOf(node.id).some(isAhead));
  }

  /** Runs the agent's function, and resolves once it has returned and has taken all that is recorded. */
  async follow<T>(run: () => Promise<T>): Promise<T> {
    const attempt = this.#attempt;
    const returned = await new Promise<T>((resolve, reject) => {
      // An operation under way is not cut off for a stray exception, and the function may still get to its end.
      const fail = (error: unknown): void => {
        if (!this.#onIdle) attempt.tell("warning", STRAY_EXCEPTION);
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
      attempt.tell("warning", {
        en: `An earlier try made the ${label}, and this one did not. Its effect stands.`,
        ko: `이전 시도에서만 실행된 작업이며, 그 효과는 그대로 남아 있습니다: ${label}`,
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
    return unawaited(result);
  }

  /** The key that this operation would get now. */
  nextKeyOf(operation: Named): string {
    return this.#occurrences.nextKey(baseOf(operation));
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
    const latest = this.#occurrences.count(base);
    if (latest) return `${base}#${latest}`;
    // A refund must be made all the same.
    if (!this.replaying) {
      this.#attempt.tell("warning", {
        en: `The step "${named.name}" undoes "${undoes}", but no step has run with that name and its \`key\`.`,
        ko: `"${named.name}" 단계는 "${undoes}" 단계를 되돌리지만, 그 이름과 \`key\`로 실행된 단계가 없습니다.`,
      });
    }
    return undefined;
  }

  #keyOf(operation: Named): string {
    const { started, earlier } = this.#attempt.recording;
    const former = operation.formerIdentity && baseOf({ ...operation, identity: operation.formerIdentity });
    const base = former && (started.has(`${former}#1`) || earlier.has(`${former}#1`)) ? `${former}` : baseOf(operation);
    return this.#occurrences.take(base);
  }

  /** Takes the next move in a turn of its own, once the function has reacted to the last. */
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

  /** Nothing else is handed over or started until `work` has ended. */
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

  #start(request: Request, reused?: Outcome): Promise<void> {
    this.#held.delete(request);
    return perform(this.#env, this.#attempt, request, reused, (outcome) => {
      // From here on the function knows more than it did when the rest was recorded, and may rightly leave that path.
      if (this.#replay) this.#endReplay();
      this.#results.set(request.key, outcome);
      this.#pump();
    });
  }
}
