/** The approvers' side of an agent's tasks. `operations/approve.ts` is the side that asks. */

import { TeamError } from "../core/errors.ts";
import type { Approval, Approver, Decision } from "../core/task/approval.ts";
import type { TaskEvent } from "../core/task/events.ts";
import { personOf } from "../core/task/owner.ts";
import { runOf, type TaskView } from "../core/task/task-view.ts";
import { ignore } from "../core/waiting.ts";
import { ApprovalIndex, hasTimedOut } from "../store/approval-index.ts";
import type { TaskRow } from "../store/store.ts";
import type { Environment } from "./environment.ts";

export class Approvals {
  readonly #env: Environment;
  readonly index: ApprovalIndex;
  readonly #wake: (row: TaskRow) => void;

  constructor(env: Environment, wake: (row: TaskRow) => void) {
    this.#env = env;
    this.index = new ApprovalIndex(env.log.store);
    this.#wake = wake;
  }

  list(approver: Approver): Promise<Approval[]> {
    return this.index.openTo(approver, this.#env.clock.now());
  }

  /** Of two approvers, a timeout and a cancel, the first to change the row decides. */
  async decide(id: string, approver: Approver, approved: boolean): Promise<Decision> {
    const { log, clock } = this.#env;
    const taskId = await this.index.taskOf(id);
    const row = taskId === undefined ? undefined : await log.store.get(taskId);
    if (!row) throw approvalNotFound(id);
    const view = await log.view(row);
    const question = view.questions.get(id)?.question;
    if (!question?.by) throw approvalNotFound(id);
    if (approver.isAlso(personOf(row.owner))) {
      throw new TeamError("own_approval", "Nobody may approve or deny their own request.", {
        hint: `Another member of ${question.by} has to answer. To take the request back, cancel its run.`,
      });
    }
    if (!approver.groups.includes(question.by)) throw approvalNotFound(id);
    const answer: TaskEvent = {
      type: "question_answered",
      id,
      decided: { person: approver.person, approved },
      message: { messageId: id, role: "ROLE_USER", parts: [{ data: { approved } }] },
    };
    const decided = await log.update(row.id, ({ questions }) =>
      questions.includes(id) && !hasTimedOut(question, clock.now())
        ? { events: [answer], set: { dueAt: Date.now() } }
        : undefined,
    );
    if (!decided) throw closed(id, await log.view(row), clock.now());
    this.#wake(decided);
    const { text: action, details = null, by, until = null } = question;
    const decision = { id, run: runOf(view), action, approved };
    const asked = { agent: view.identity.agent, details, person: personOf(row.owner), by, until };
    const answered = { decidedBy: approver.person, decidedAt: clock.now() };
    // The decision stands in the task's log, whether or not the group's list comes to show it.
    await this.index.addDecided(row.id, { ...decision, ...asked, ...answered }).catch(ignore);
    return decision;
  }
}

export function approvalNotFound(id: string): TeamError {
  return new TeamError("approval_not_found", `There is no approval ${id.slice(0, 100)} for you to decide.`, {
    hint: "Check the id, and that you are in the group that was asked. `a2a-team approvals` lists yours.",
  });
}

function closed(id: string, view: TaskView, now: number): TeamError {
  const { question, decided } = view.questions.get(id) ?? {};
  const lapsed = question && hasTimedOut(question, now) ? `timed out at ${question.until}` : "is no longer needed";
  const fate = decided ? `was already ${decided.approved ? "approved" : "denied"} by ${decided.person}` : lapsed;
  return new TeamError("approval_closed", `Approval ${id} ${fate}.`, {
    hint: "Your answer changed nothing. `a2a-team approvals` lists those that are open.",
  });
}
