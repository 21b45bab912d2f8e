import { stableJson } from "../../core/json.ts";
import type { Ruling } from "../../core/policy/action.ts";
import type { Earlier, EventOf, Outcome, TaskEvent } from "../../core/task/events.ts";
import type { Activity } from "../../core/task/extension.ts";
import type { Message } from "../../core/task/wire.ts";
import { occurrence } from "./ambiguity.ts";
import { kindOf, type OperationKind } from "./operation.ts";

/** The kind of the note by which a task, and every task above it, learns that it has reached outside. */
export const EFFECT = "effect";

/** The kinds whose result tells the agent nothing that it could choose another path by. */
const UNINFORMATIVE = new Set<OperationKind>(["step", "emit", "memory.set", "memory.delete"]);

function isEffect(activity: Activity): boolean {
  return activity.type === "note" && activity.kind === EFFECT;
}

export function failed({ error, thrown }: Outcome): boolean {
  return error !== undefined || thrown !== undefined;
}

/** Any exception may have come after the effect. Only a TeamError can say that it did not. */
function isInDoubt(outcome: Outcome | undefined): boolean {
  return !outcome || outcome.thrown !== undefined || outcome.error?.uncertain === true;
}

/**
 * A task's journal, folded from its events. A try is one go at the task, however many attempts it takes after crashes
 * and waits, and those replay it strictly and in order. A new try begins after a failure, under `retries` or as a
 * `retry`. It may take another path, and so reuses what earlier tries finished only if it asks for it.
 */
export class Recording {
  readonly started: Map<string, EventOf<"operation_started">> = new Map();
  /** In the order in which they first finished. */
  readonly finished: Map<string, Outcome> = new Map();
  /** How often each operation has failed and been tried again. */
  readonly tries: Map<string, number> = new Map();
  /** How often each has been started, in any try. */
  readonly starts: Map<string, number> = new Map();
  /** Those that have reached outside, in this try. */
  readonly effects: Set<string> = new Set();
  /** When each wait that has not finished is to end, whichever try began it. */
  readonly deadlines: Map<string, number> = new Map();
  /** What earlier tries left. Those with an outcome are in the order in which they finished. */
  earlier: Map<string, Earlier & { place: number }> = new Map();
  /** What `task.patched` has said, in any try. */
  readonly patches: Map<string, boolean> = new Map();
  /** What was answered before a divergence, by the question's id. */
  readonly answers: Map<string, Message> = new Map();
  /** The actions that have begun, in any try. */
  readonly actions: Set<string> = new Set();
  /** The latest ruling on each action. */
  readonly rulings: Map<string, Ruling> = new Map();
  /** The approvals that 0.1.0 asked for. */
  readonly formerApprovals: Set<string> = new Set();
  /** How many of this try's results the function is known to have gone on from; -1 if not even from its top. */
  passed = -1;
  /** Those that have been started, and that the rules have not let go. */
  readonly #held = new Set<string>();
  readonly #children = new Map<string, string>();
  readonly #keysOfCalls = new Map<string, string>();
  /** For each operation that does not say what it undoes, what had happened when it began. */
  readonly #circumstances = new Map<string, Pick<Earlier, "afterEffect" | "afterFailure">>();
  #lastEffect: string | undefined;
  #hasFailure = false;
  /** This try has been told something, by a model, a peer or a person, that the earlier one was not. */
  hasNews = false;

  constructor(events: readonly TaskEvent[]) {
    for (const event of events) this.apply(event);
  }

  get followsEarlierTry(): boolean {
    return this.earlier.size > 0;
  }

  apply(event: TaskEvent): void {
    if (event.type === "operation_started") {
      if (!this.started.has(event.key)) this.started.set(event.key, event);
      if (event.held) this.#held.add(event.key);
      else this.#held.delete(event.key);
      if (kindOf(event.label) === "approve" && !event.own) this.formerApprovals.add(event.key);
      if (this.#lastEffect && event.undoes === undefined)
        this.#circumstances.set(event.key, { afterEffect: this.#lastEffect, afterFailure: this.#hasFailure });
      this.starts.set(event.key, (this.starts.get(event.key) ?? 0) + 1);
      this.passed = Math.max(this.passed, event.follows ?? this.finished.size);
    } else if (event.type === "attempt_parked" || (event.type === "waiting_changed" && event.waiting)) {
      this.passed = this.finished.size;
    } else if (event.type === "patch_decided") {
      this.patches.set(event.name, event.patched);
    } else if (event.type === "answer_inherited") {
      this.answers.set(event.id, event.message);
    } else if (event.type === "operation_finished") {
      this.finished.set(event.key, event.outcome);
      this.deadlines.delete(event.key);
      if (failed(event.outcome)) this.#hasFailure = true;
      else if (this.effects.has(event.key) || this.earlier.get(event.key)?.effect) this.#lastEffect = event.key;
      this.hasNews ||= this.followsEarlierTry && this.#informs(event.key) && this.#differs(event.key);
    } else if (event.type === "operation_inherited") {
      this.earlier.set(event.key, { ...event, place: this.earlier.size });
      if (event.resumed) this.tries.set(event.key, event.resumed.tries);
      if (event.deadline !== undefined) this.deadlines.set(event.key, event.deadline);
    } else if (event.type === "operations_undone") {
      for (const key of event.keys) this.earlier.set(key, { ...this.#anew(key), place: 0 });
    } else if (event.type === "deadline_set") {
      this.deadlines.set(event.key, event.deadline);
    } else if (event.type === "activity_reported" && event.activity.type === "call_started" && event.key) {
      this.#keysOfCalls.set(event.activity.call, event.key);
      if (!this.#childOf(event.key)) this.#children.set(event.key, event.activity.call);
    } else if (event.type === "activity_reported" && isEffect(event.activity) && event.key) {
      this.effects.add(event.key);
    } else if (event.type === "activity_reported" && event.key) {
      if (event.activity.type === "action_decided") this.rulings.set(event.key, event.activity.ruling);
      else this.actions.add(event.key);
    } else if (event.type === "entry_relayed" && isEffect(event.entry)) {
      this.effects.add(this.#keysOfCalls.get(event.call) ?? event.call);
    } else if (event.type === "child_attached") this.#children.set(event.key, event.taskId);
    else if (event.type === "retry_scheduled") this.#beginTry();
  }

  /** Whether this try has begun to perform it. */
  hasRun(key: string): boolean {
    return this.started.has(key) && !this.#held.has(key);
  }

  /** The result that an earlier try had, with its place among those results. */
  reusable(key: string): (Earlier & { place: number }) | undefined {
    const earlier = this.earlier.get(key);
    return earlier?.outcome && !earlier.askAgain && !earlier.maybeUndoneBy && !this.isOutdated(key)
      ? earlier
      : undefined;
  }

  /**
   * A step's input is hidden in its closure, so only what the agent had been told by then says whether it is the
   * same step. It is not once any of that has been replaced, as after a prompt was edited.
   */
  isOutdated(key: string): boolean {
    if (!this.hasNews || !this.earlier.get(key)?.outcome || this.#kindOf(key) !== "step") return false;
    for (const [before, { outcome }] of this.earlier) {
      if (before === key) return false;
      if (!outcome || failed(outcome) || !this.#informs(before)) continue;
      if (this.finished.has(before) ? this.#differs(before) : !this.started.has(before)) return true;
    }
    return false;
  }

  /** Whether an earlier try, or the operation's own previous occurrence, may have had the effect already. */
  mayHaveHappened(key: string): boolean {
    const previous = this.finished.get(occurrence(key, (own) => own - 1));
    const { inDoubt, askAgain, effect } = this.earlier.get(key) ?? {};
    return !!inDoubt || !!(askAgain && effect) || this.isOutdated(key) || (!!previous && isInDoubt(previous));
  }

  /** Whether an earlier try went on from this very result or, with no key, from the function's top. */
  wasPassedEarlier(key: string | undefined): boolean {
    if (key === undefined) return [...this.earlier.values()].some(({ from }) => from === undefined);
    const { passed, outcome } = this.earlier.get(key) ?? {};
    return !!passed && (outcome ? !this.#differs(key) : failed(this.finished.get(key) ?? {}));
  }

  /** What one run of a graph's node has asked for. Of an operation that 0.1.0 left unfinished, the node is not known. */
  operationsOf(node: string): string[] {
    const isOpen = (key: string): boolean => !this.finished.has(key) && !this.earlier.get(key)?.outcome;
    return [...this.started.values(), ...this.earlier.values()]
      .filter((operation) => (operation.node ? operation.node === node : isOpen(operation.key)))
      .map(({ key }) => key);
  }

  #childOf(key: string): string | undefined {
    return this.#children.get(key) ?? this.earlier.get(key)?.childTask;
  }

  /** What a `retry` starts from. Failures are tried again, as is a timeout that ended the try. An approval covers one run. */
  inheritance(): Earlier[] {
    const last = [...this.started.keys()].at(-1);
    const isLastTimeout = ({ key, label, outcome }: Earlier): boolean =>
      key === last && kindOf(label) === "waitFor" && outcome?.value === null;
    return this.#leftovers(failed).map((left) =>
      kindOf(left.label) === "approve" || isLastTimeout(left) ? { ...left, askAgain: true } : left,
    );
  }

  /** What a `retry` starts from after a divergence: all but the failures of these operations. */
  resumption(redone: ReadonlySet<string>): Earlier[] {
    const outcomes = new Set([...redone].map((key) => this.finished.get(key)));
    return this.#leftovers((outcome) => failed(outcome) && outcomes.has(outcome)).map((left) =>
      this.started.has(left.key) || this.earlier.get(left.key)?.resumed
        ? { ...left, resumed: { tries: this.tries.get(left.key) ?? 0 } }
        : left,
    );
  }

  /** `retries` runs the transient failures again. If there is none, the agent has rethrown its last failure as one. */
  #beginTry(): void {
    const failures = [...this.finished.values()].filter(failed);
    const passing = failures.filter(({ error }) => error?.transient);
    const redone = new Set(passing.length > 0 ? passing : failures.slice(-1));
    for (const [key, outcome] of this.finished) {
      if (redone.has(outcome)) this.tries.set(key, (this.tries.get(key) ?? 0) + 1);
    }
    const left = this.#leftovers((outcome) => redone.has(outcome));
    this.earlier = new Map(left.map((earlier, place) => [earlier.key, { ...earlier, place }]));
    this.started.clear();
    this.#held.clear();
    this.finished.clear();
    this.effects.clear();
    this.#circumstances.clear();
    this.#lastEffect = undefined;
    this.#hasFailure = false;
    this.hasNews = false;
    this.passed = -1;
  }

  /** What this try finished, and then what it was handed and did not get to. */
  #leftovers(isRedone: (outcome: Outcome) => boolean): Earlier[] {
    const keys = new Set([...this.finished.keys(), ...this.earlier.keys(), ...this.started.keys()]);
    const { undone, doubted } = this.#undoings();
    const passed = new Set([...this.finished.keys()].slice(0, Math.max(0, this.passed)));
    return [...keys].map((key): Earlier => {
      const earlier: Partial<Earlier> = this.earlier.get(key) ?? {};
      const { round } = earlier;
      const label = this.#labelOf(key);
      if (undone.has(key)) return this.#anew(key);
      const effect = this.effects.has(key) || earlier.effect;
      const after = earlier.outcome || earlier.inDoubt ? earlier.after : this.started.get(key)?.after;
      const own = this.finished.get(key);
      const known = {
        key,
        label,
        childTask: this.#childOf(key),
        from: this.#children.has(key) || (own && !failed(own)) ? undefined : earlier.from,
        round,
        effect,
        after,
        node: this.started.get(key)?.node ?? earlier.node,
        passed: passed.has(key) || (this.finished.has(key) ? this.wasPassedEarlier(key) : earlier.passed) || undefined,
        deadline: this.deadlines.get(key),
        maybeUndoneBy: doubted.get(key) ?? (this.finished.has(key) ? undefined : earlier.maybeUndoneBy),
        ...(this.started.has(key)
          ? this.#circumstances.get(key)
          : { afterEffect: earlier.afterEffect, afterFailure: earlier.afterFailure }),
      };
      const outcome = own ?? (this.isOutdated(key) ? undefined : earlier.outcome);
      if (!outcome || isRedone(outcome))
        return { ...known, inDoubt: this.hasRun(key) || earlier.outcome ? isInDoubt(outcome) : earlier.inDoubt };
      return { ...known, outcome, askAgain: own ? undefined : earlier.askAgain };
    });
  }

  /** The steps that were taken back, with those that took them back; and for each that may have been, by which. */
  #undoings(): { undone: Set<string>; doubted: Map<string, string> } {
    const undone = new Set<string>();
    const doubted = new Map<string, string>();
    for (const { key, undoes } of this.started.values()) {
      const outcome = this.finished.get(key);
      if (undoes && outcome && !failed(outcome)) undone.add(key).add(undoes);
      else if (undoes && this.hasRun(key) && isInDoubt(outcome)) doubted.set(undoes, key);
    }
    return { undone, doubted };
  }

  /** With no result, and a new idempotency key. */
  #anew(key: string): Earlier {
    return { key, label: this.#labelOf(key), round: (this.earlier.get(key)?.round ?? 0) + 1 };
  }

  #labelOf(key: string): string | undefined {
    return (this.started.get(key) ?? this.earlier.get(key))?.label;
  }

  /** An operation that was inherited without a label counts as a step. */
  #kindOf(key: string): OperationKind {
    return kindOf(this.#labelOf(key)) ?? "step";
  }

  #informs(key: string): boolean {
    return !UNINFORMATIVE.has(this.#kindOf(key));
  }

  #differs(key: string): boolean {
    return stableJson(this.finished.get(key)) !== stableJson(this.earlier.get(key)?.outcome ?? null);
  }
}
