/** What a run was allowed, who approved what, and what came of it: a fold of its timeline, which holds every hop. */

import type { Verdict } from "../agent/content.ts";
import type { Json } from "../json.ts";
import { ACTION_NOTE, type Risk, type Ruling } from "../policy/action.ts";
import type { TimelineEntry, Usage } from "./extension.ts";
import { Ledger } from "./ledger.ts";
import { noted } from "./notes.ts";
import { isFile } from "./parts.ts";
import type { RemoteTask } from "./remote-task.ts";
import { resultOf } from "./result.ts";
import type { TaskState } from "./wire.ts";

/** `at` is in ISO 8601. */
type AuditedAction = { at: string; agent: string; task: string; action: string; details: Json };

/** An action that no rule concerned, as in a team with no policy, is allowed with no `rule` and no `risk`. */
export type AuditedDecision = AuditedAction & Omit<Ruling, "rule"> & { risk: Risk | null; rule: Ruling["rule"] | null };

export type AuditedApproval = AuditedAction & {
  /** The group that was asked, or null if the run's own person was. */
  group: string | null;
  /** It is "unanswered" once it has timed out or was withdrawn, or its task has ended. */
  answer: "approved" | "declined" | "open" | "unanswered";
  person: string | null;
  answeredAt: string | null;
};

export interface Audit {
  run: string;
  person: string;
  state: TaskState;
  decisions: AuditedDecision[];
  approvals: AuditedApproval[];
  verdicts: Verdict[];
  /** Those that each agent gave its caller. */
  files: { agent: string; name: string }[];
  usage: Usage;
  usageByAgent: ({ agent: string } & Usage)[];
}

function actionAt({ at, agent, task }: TimelineEntry, action: string, details: Json = null): AuditedAction {
  return { at: new Date(at).toISOString(), agent, task, action, details };
}

function decisionsIn(timeline: readonly TimelineEntry[]): AuditedDecision[] {
  /** How many of an action have been ruled on, and have not begun. */
  const ruled = new Map<string, number>();
  return timeline.flatMap((entry): AuditedDecision | [] => {
    const begun = noted(entry, ACTION_NOTE);
    if (entry.type !== "action_decided" && !begun) return [];
    const action =
      entry.type === "action_decided"
        ? actionAt(entry, entry.action, entry.details)
        : actionAt(entry, String(begun?.name), begun?.input);
    const key = JSON.stringify([action.task, action.action, action.details]);
    const waiting = ruled.get(key) ?? 0;
    if (entry.type === "action_decided") {
      ruled.set(key, waiting + (entry.ruling.decision === "deny" ? 0 : 1));
      return { ...action, risk: entry.risk, ...entry.ruling };
    }
    ruled.set(key, Math.max(0, waiting - 1));
    return waiting > 0 ? [] : { ...action, risk: null, decision: "allow", by: [], rule: null };
  });
}

export function approvalsIn(timeline: readonly TimelineEntry[], owner: string, run: string): AuditedApproval[] {
  const ended = new Set(timeline.flatMap((entry) => (entry.type === "task_ended" ? entry.task : [])));
  const approvals = new Map<string, AuditedApproval>();
  for (const entry of timeline) {
    if (entry.type === "question_asked" && entry.question.kind === "approval") {
      const { id, text, details, by: group = null } = entry.question;
      const answer = ended.has(entry.task) || ended.has(run) ? "unanswered" : "open";
      approvals.set(id, { ...actionAt(entry, text, details), group, answer, person: null, answeredAt: null });
    } else if (entry.type === "question_answered" || entry.type === "question_withdrawn") {
      const asked = approvals.get(entry.id);
      if (asked) Object.assign(asked, answerOf(entry, owner));
    }
  }
  return [...approvals.values()];
}

function answerOf(entry: TimelineEntry, owner: string): Partial<AuditedApproval> {
  if (entry.type !== "question_answered") return { answer: "unanswered" };
  const { person = owner, approved = entry.approved } = entry.decided ?? {};
  return { answer: approved ? "approved" : "declined", person, answeredAt: new Date(entry.at).toISOString() };
}

/** Those of the result have had their signatures checked. One that only the timeline has so far has not. */
function verdictsIn(timeline: readonly TimelineEntry[], proved: readonly Verdict[]): Verdict[] {
  const keyOf = ({ reviewer, worker, round, outcome }: Verdict): string => [reviewer, worker, round, outcome].join();
  const left = new Map<string, Verdict[]>();
  for (const verdict of proved) left.set(keyOf(verdict), [...(left.get(keyOf(verdict)) ?? []), verdict]);
  const told = timeline.flatMap((entry) => {
    const verdict = noted(entry, "verdict") as Verdict | undefined;
    if (!Array.isArray(verdict?.checks)) return [];
    return left.get(keyOf(verdict))?.shift() ?? { ...verdict, verified: false };
  });
  return [...told, ...[...left.values()].flat()];
}

function usageByAgent(timeline: readonly TimelineEntry[]): Audit["usageByAgent"] {
  const ledgers = new Map<string, Ledger>();
  for (const entry of timeline) {
    if (entry.type !== "model_finished" || !entry.charged) continue;
    const agent = entry.outside ?? entry.agent;
    const ledger = ledgers.get(agent) ?? new Ledger();
    ledgers.set(agent, ledger);
    ledger.settle(entry.id, entry);
  }
  return [...ledgers].map(([agent, { usage }]) => ({ agent, ...usage }));
}

/** `person` is whose run it is. What an agent outside the team says of its own doings is left out, but for its cost. */
export function auditOf(run: RemoteTask, person: string): Audit {
  const { state, verdicts, files, usage } = resultOf(run);
  const timeline = run.timeline.filter(({ outside }) => outside === undefined);
  const handedUp = timeline.flatMap((entry) =>
    entry.type === "call_ended"
      ? (entry.parts ?? []).filter(isFile).map(({ filename = "" }) => ({ agent: entry.peer, name: filename }))
      : [],
  );
  return {
    run: run.id,
    person,
    state,
    decisions: decisionsIn(timeline),
    approvals: approvalsIn(timeline, person, run.id),
    verdicts: verdictsIn(timeline, verdicts),
    files: [...handedUp, ...files.map(({ name }) => ({ agent: run.data.agent ?? "", name }))],
    usage,
    usageByAgent: usageByAgent(run.timeline),
  };
}
