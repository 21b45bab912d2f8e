/** `task.act`, and the steps and calls that rules name. */

import type { Task } from "../../core/agent/agent.ts";
import { derivedId } from "../../core/ids.ts";
import { ACTION_NOTE, type Action } from "../../core/policy/action.ts";
import type { ActIfNamed, NamedAction } from "../../core/policy/named-actions.ts";
import { decide } from "../../core/policy/rules.ts";
import { ignore, unawaited } from "../../core/waiting.ts";
import type { Attempt } from "../attempt/attempt.ts";
import type { Environment } from "../environment.ts";
import type { Journal } from "../journal/journal.ts";
import { nested, Occurrences } from "../journal/operation.ts";
import { enclosingGuard, enclosingStep, underGuard } from "../scope.ts";
import { Guard, notApproved, notedDetails } from "./guard.ts";
import { approveOperation } from "./own-approval.ts";

export class Actions {
  /** False for a task that no rule concerns or has concerned. Nothing then stands before its operations. */
  readonly areGuarded: boolean;
  readonly #env: Environment;
  readonly #attempt: Attempt;
  readonly #journal: Journal;
  readonly #occurrences = new Occurrences();

  constructor(env: Environment, attempt: Attempt, journal: Journal) {
    const { rulings, formerApprovals, followsEarlierTry } = attempt.recording;
    this.areGuarded = env.rules.length > 0 || rulings.size > 0 || formerApprovals.size > 0 || followsEarlierTry;
    this.#env = env;
    this.#attempt = attempt;
    this.#journal = journal;
  }

  readonly act: Task["act"] = (action, run) => unawaited(this.#act(action, run));

  readonly actIfNamed: ActIfNamed = (action, run) => {
    // A tool's own step is the tool call, which has been decided.
    if (enclosingGuard(this.#journal)?.action.name === action.name) return run();
    const key = this.#keyOf(action);
    const ruling = decide(this.#env.rules, action, { ifNamed: true });
    const guarded = () => underGuard(this.#journal, this.#guardOf(action, key, ruling), run);
    if (this.#attempt.recording.formerApprovals.size === 0) return guarded();
    // 0.1.0 asked in an operation of its own, before the step or the call.
    const former = approveOperation(this.#env, this.#attempt, action, {});
    const formerKey = this.#journal.nextKeyOf(former);
    const isAsked = ruling?.decision === "ask" || this.#journal.isDue(formerKey);
    if (!isAsked || !this.#attempt.recording.formerApprovals.has(formerKey)) return guarded();
    return unawaited(
      this.#journal.run(former).then((approved) => {
        // A denial is the guard's to report.
        if (ruling?.decision === "deny") return guarded();
        return approved ? run() : Promise.reject(notApproved(action, ruling?.by ?? []));
      }),
    );
  };

  async #act<T>(action: Action, run: () => T | Promise<T>): Promise<T> {
    const attempt = this.#attempt;
    const journal = this.#journal;
    const step = enclosingStep(journal);
    if (step !== undefined) throw nested("act", step);
    const key = this.#keyOf(action);
    const hasBegun = attempt.recording.actions.has(key);
    const begin = (): T | Promise<T> => {
      const data = { name: action.name, input: notedDetails(action) };
      if (!hasBegun && !attempt.stopped)
        attempt.append({ type: "activity_reported", activity: { type: "note", kind: ACTION_NOTE, data }, key });
      return run();
    };
    if (!this.areGuarded && action.confirm === undefined && !enclosingGuard(journal)) return begin();
    const guard = this.#guardOf(action, key, decide(this.#env.rules, action));
    // An operation that does nothing but pass the guard. A refusal is its outcome, and so is replayed in its place.
    const gate = {
      kind: "approve",
      name: action.name,
      identity: key,
      perform: async () => true,
      restore: ignore,
    } as const;
    return underGuard(journal, guard, async () => {
      const gateKey = journal.nextKeyOf(gate);
      const isRecorded = attempt.recording.started.has(gateKey) || attempt.recording.earlier.has(gateKey);
      if (isRecorded || (!hasBegun && !guard.isOpen)) await journal.run(gate);
      else if (!hasBegun) await guard.pass({ waits: false });
      return begin();
    });
  }

  #guardOf(action: NamedAction, key: string, ruling: ReturnType<typeof decide>): Guard {
    return new Guard(this.#env, this.#attempt, { action, key, ruling, outer: enclosingGuard(this.#journal) });
  }

  #keyOf({ name, details, key }: Action): string {
    return this.#occurrences.take(derivedId("action", name, details, key));
  }
}
