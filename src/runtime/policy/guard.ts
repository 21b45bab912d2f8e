import { TeamError } from "../../core/errors.ts";
import { derivedId } from "../../core/ids.ts";
import { type Json, stableJson } from "../../core/json.ts";
import { type Action, type Ruling, riskOf } from "../../core/policy/action.ts";
import type { NamedAction } from "../../core/policy/named-actions.ts";
import type { Attempt } from "../attempt/attempt.ts";
import type { Branch } from "../attempt/pace.ts";
import type { Environment } from "../environment.ts";
import { awaitApproval, groupsAskedOf, withdrawApproval } from "../operations/approve.ts";

const NOTED_DETAILS_CHARS = 2000;

/** Every ancestor stores an entry of the timeline, so long details are cut. */
export function notedDetails({ details = null }: Action): Json {
  const written = JSON.stringify(details);
  return written.length > NOTED_DETAILS_CHARS ? `${written.slice(0, NOTED_DETAILS_CHARS)}…` : details;
}

/** Puts a ruling on the timeline, unless it is there from an earlier attempt. It shares the commit of what follows. */
export function recordRuling(attempt: Attempt, key: string, action: Action, ruling: Ruling): void {
  if (attempt.stopped || stableJson(attempt.recording.rulings.get(key) ?? null) === stableJson(ruling)) return;
  const [name, risk] = [action.name, riskOf(action)];
  const activity = { type: "action_decided", action: name, risk, details: notedDetails(action), ruling } as const;
  const own = action.confirm === undefined ? {} : ({ asksAnyway: true } as const);
  attempt.append({ type: "activity_reported", activity: { ...activity, ...own }, key });
}

export function notApproved({ name }: Action, groups: readonly string[]): TeamError {
  if (groups.length === 0) {
    const hint = "Ask again, and answer yes.";
    return new TeamError("not_approved", `The person did not approve: ${name}.`, { hint });
  }
  const message = `This needs someone else's approval, and was not approved by ${groups.join(" and ")}: ${name}.`;
  return new TeamError("not_approved", message, { hint: "The run's timeline says who denied it. A retry asks again." });
}

interface Guarded {
  action: NamedAction;
  /** Names the action in the journal. */
  key: string;
  /** By today's rules. */
  ruling: Ruling | undefined;
  /** The action that it is part of. */
  outer: Guard | undefined;
}

/**
 * Stands before each operation of one action at the moment that it is performed, and never before one that is
 * replayed. So no edit of the rules changes what a task has done, and today's rules hold for all that it has not.
 */
export class Guard {
  readonly action: NamedAction;
  readonly #env: Environment;
  readonly #attempt: Attempt;
  readonly #guarded: Guarded;
  readonly #question: string;
  #passed = false;

  constructor(env: Environment, attempt: Attempt, guarded: Guarded) {
    this.action = guarded.action;
    this.#env = env;
    this.#attempt = attempt;
    this.#guarded = guarded;
    this.#question = derivedId(attempt.submission.resumes ?? attempt.view.identity.id, guarded.key);
  }

  /** Whether `pass` neither waits nor throws. */
  get isOpen(): boolean {
    const { ruling, outer } = this.#guarded;
    return this.#passed || ((outer?.isOpen ?? true) && ruling?.decision !== "deny" && !this.#asks);
  }

  /** A question that has been put stands when its rule is gone, or a no that is on its way would run the action. */
  get #asks(): boolean {
    const { view, recording } = this.#attempt;
    const id = this.#question;
    const wasAsked = view.questions.has(id) || recording.answers.has(id) || groupsAskedOf(this.#attempt, id).length > 0;
    return this.#guarded.ruling?.decision === "ask" || this.action.confirm !== undefined || wasAsked;
  }

  /** Throws `policy_denied` or `not_approved`, unless the action may go on. */
  async pass(branch: Branch): Promise<void> {
    if (this.#passed) return;
    const attempt = this.#attempt;
    const { action, key, ruling, outer } = this.#guarded;
    if (outer) await outer.pass(branch);
    if (ruling) recordRuling(attempt, key, action, ruling);
    if (ruling?.decision === "deny") {
      withdrawApproval(attempt, this.#question);
      const message = `The team's policy does not allow ${this.#env.name} to do: ${action.name}.`;
      const hint = `The rule is at ${ruling.rule.place}. Only an edit of that file changes it.`;
      throw new TeamError("policy_denied", message, { hint });
    }
    if (this.#asks) await this.#approved(branch);
    this.#passed = true;
  }

  async #approved(branch: Branch): Promise<void> {
    const { name, confirm, details, signal } = this.action;
    const question = { id: this.#question, kind: "approval", text: confirm ?? name, details } as const;
    const groups = this.#guarded.ruling?.by ?? [];
    branch.signal ??= signal;
    if (await awaitApproval(this.#env, this.#attempt, { question, branch, groups })) return;
    if (signal?.aborted) throw new TeamError("canceled", `The ${name} was canceled.`);
    throw notApproved(this.action, groupsAskedOf(this.#attempt, this.#question));
  }
}
