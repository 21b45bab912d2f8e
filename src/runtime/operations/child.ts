import type { Connection } from "../../a2a/client/connection.ts";
import type { Refusal } from "../../core/agent/agent.ts";
import { TeamError } from "../../core/errors.ts";
import type { CallerData, TimelineEntry } from "../../core/task/extension.ts";
import { previewParts, textOf } from "../../core/task/parts.ts";
import type { RemoteTask } from "../../core/task/remote-task.ts";
import type { Child as ChildRecord } from "../../core/task/task-view.ts";
import { type EndState, EXTENSION, isEnded, type Message } from "../../core/task/wire.ts";
import type { Attempt } from "../attempt/attempt.ts";

const CANCEL_TIMEOUT_MS = 2000;
/** Every ancestor stores what is relayed, so a foreign peer gets only so much room. */
const MAX_FOREIGN_ENTRIES = 1000;
const PROGRESS_CHARS = 500;

/** The parent's record of one child task: its relayed timeline, its end, and its cancellation. */
export class Child {
  readonly #attempt: Attempt;
  readonly #call: string;
  readonly #peer: Connection | undefined;
  /** By the action or the question. An approval stands here from when it is asked until it is given. */
  readonly #refused = new Map<string, Refusal>();
  #relayed = 0;
  #lastProgress = "";

  /** `peer` is absent when the team file no longer has the edge. */
  constructor(attempt: Attempt, call: string, peer: Connection | undefined) {
    this.#attempt = attempt;
    this.#call = call;
    this.#peer = peer;
  }

  /** Takes the child's new timeline entries into this task's log, once each. */
  relay(remote: RemoteTask): void {
    const child = this.#attempt.view.children.get(this.#call);
    if (!child) return;
    for (const entry of remote.data.agent ? remote.timeline.splice(0) : this.#progressOf(remote, child)) {
      if (this.#peer?.member) this.#trackRefusal(entry);
      if (entry.seq <= child.cursor) continue;
      this.#relayed += 1;
      if (!this.#peer?.member && this.#relayed > MAX_FOREIGN_ENTRIES) return;
      this.#attempt.append({
        type: "entry_relayed",
        call: this.#call,
        entry: { ...entry, via: entry.via ?? this.#call, ...(!this.#peer?.member && { outside: child.peer }) },
      });
    }
  }

  get refused(): Refusal[] {
    return [...this.#refused.values()];
  }

  #trackRefusal(entry: TimelineEntry): void {
    if (entry.type === "action_decided" && entry.ruling.decision === "deny")
      this.#refused.set(entry.action, { action: entry.action, code: "policy_denied" });
    else if (entry.type === "question_asked" && entry.question.kind === "approval")
      this.#refused.set(entry.question.id, { action: entry.question.text, code: "not_approved" });
    else if (entry.type === "question_answered" && (entry.decided ?? entry).approved) this.#refused.delete(entry.id);
  }

  /** An agent without the extension has no timeline, so what its status says while it works stands in for one. */
  #progressOf({ id, state, status }: RemoteTask, { peer, cursor }: ChildRecord): TimelineEntry[] {
    const text = state === "working" ? textOf(status.message?.parts ?? []).slice(0, PROGRESS_CHARS) : "";
    if (!text.trim() || text === this.#lastProgress) return [];
    this.#lastProgress = text;
    const last =
      cursor > 0 && this.#relayed === 0 && this.#attempt.view.timeline.findLast(({ via }) => via === this.#call);
    if (last && last.type === "progress" && last.text === text) return [];
    return [{ type: "progress", text, seq: cursor + 1, at: Date.now(), agent: peer, task: id, via: this.#call }];
  }

  /** Without `remote`, nothing is known of how the child ended or of what it spent. */
  ended(remote?: RemoteTask, otherwise: EndState = "canceled"): void {
    const child = this.#attempt.view.children.get(this.#call);
    if (!child) return;
    if (remote) this.relay(remote);
    this.withdrawQuestions();
    this.#attempt.report({
      type: "call_ended",
      call: this.#call,
      peer: child.peer,
      state: remote && isEnded(remote.state) ? remote.state : otherwise,
      // Whatever a foreign agent reports is counted, but nothing shows that it reported all.
      metered: (this.#peer?.member && remote?.data.usage?.complete) ?? false,
      parts: remote && previewParts(remote.parts),
    });
  }

  withdrawQuestions(except?: string): void {
    for (const [id, { call, open }] of this.#attempt.view.questions) {
      if (open && call === this.#call && id !== except) this.#attempt.append({ type: "question_withdrawn", id });
    }
  }

  /** A child that cannot be reached stays on record as open, and is tried again after this task has ended. */
  async cancel(otherwise?: EndState): Promise<void> {
    const child = this.#attempt.view.children.get(this.#call);
    const peer = this.#peer;
    if (!child) return;
    this.withdrawQuestions();
    const options = { signal: AbortSignal.timeout(CANCEL_TIMEOUT_MS), person: this.#attempt.person };
    try {
      if (child.taskId) this.ended(await peer?.cancel(child.taskId, options), otherwise);
      else this.ended(peer?.member ? await peer.post(this.#withdrawal(), options) : undefined, otherwise);
    } catch (error) {
      if (error instanceof TeamError && !error.transient) this.ended(undefined, otherwise);
    }
  }

  /** The child's id is not known yet, so it is canceled by the id of the message that starts it. */
  #withdrawal(): Message {
    const metadata = { [EXTENSION]: { withdrawn: true } satisfies CallerData };
    return { messageId: this.#call, role: "ROLE_USER", parts: [{ text: "" }], metadata };
  }
}
