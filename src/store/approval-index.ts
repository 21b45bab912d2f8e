/** Finds groups' approvals without a scan of the tasks. Whether one is open, only its task's row says. */

import { type Approval, type Approver, type DecidedApproval, latestDecided } from "../core/task/approval.ts";
import { isEnded } from "../core/task/wire.ts";
import type { Store } from "./store.ts";

/** From each id to its task, for as long as that is kept. */
const TASKS = "approval-tasks";
/** Keyed by the task first, whose id sorts by time. */
const WAITING = "approvals-waiting";
/** Keyed by the group first, whose name is quoted so that no group's keys begin as another's do. */
const DECIDED = "approvals-decided";

export class ApprovalIndex {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  /** Comes before the question is committed, so that no crash leaves one that nobody can find. */
  async add(taskId: string, approval: Approval): Promise<void> {
    const { records } = this.#store;
    await Promise.all([
      records.put(TASKS, approval.id, taskId, taskId),
      records.put(WAITING, `${taskId}/${approval.id}`, JSON.stringify(approval), taskId),
    ]);
  }

  remove(taskId: string, id: string): Promise<void> {
    return this.#store.records.delete(WAITING, `${taskId}/${id}`);
  }

  /** It is kept for as long as its task. */
  addDecided(taskId: string, decided: DecidedApproval): Promise<void> {
    return this.#store.records.put(DECIDED, JSON.stringify(decided.by) + decided.id, JSON.stringify(decided), taskId);
  }

  async decidedBy(groups: readonly string[]): Promise<DecidedApproval[]> {
    const lists = await Promise.all(groups.map((group) => this.#store.records.list(DECIDED, JSON.stringify(group))));
    return latestDecided(lists.flat().map(({ value }) => JSON.parse(value)));
  }

  async countDecidedBy(groups: readonly string[]): Promise<number> {
    // A person may be in hundreds of groups, and most agents ask none.
    if (groups.length === 0 || (await this.#store.records.count(DECIDED, "")) === 0) return 0;
    const counts = await Promise.all(groups.map((group) => this.#store.records.count(DECIDED, JSON.stringify(group))));
    return counts.reduce((sum, count) => sum + count, 0);
  }

  taskOf(id: string): Promise<string | undefined> {
    return this.#store.records.get(TASKS, id);
  }

  /** What this person may decide, those of the oldest tasks first. It drops what a cancel has left behind. */
  async openTo({ groups, isAlso }: Approver, now: number): Promise<Approval[]> {
    const open: Approval[] = [];
    for (const { key, value } of groups.length > 0 ? await this.#store.records.list(WAITING) : []) {
      const approval: Approval = JSON.parse(value);
      if (!groups.includes(approval.by) || isAlso(approval.person)) continue;
      const [taskId = ""] = key.split("/");
      const row = await this.#store.get(taskId);
      if (!row || isEnded(row.state)) await this.remove(taskId, approval.id);
      else if (row.questions.includes(approval.id) && !hasTimedOut(approval, now)) open.push(approval);
    }
    return open;
  }
}

/** A question is closed from its deadline on, though no process may have been up to withdraw it. */
export function hasTimedOut({ until }: { until?: string | null | undefined }, now: number): boolean {
  return Date.parse(until ?? "") <= now;
}
