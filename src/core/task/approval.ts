/** Approvals. One that a group gives is among the task's questions, though never put to the task's owner. */

import { isObject, type Json } from "../json.ts";
import type { TimelineEntry, Waiting } from "./extension.ts";
import { dataOf, isFile, textOf } from "./parts.ts";
import type { Message } from "./wire.ts";

/** Ids of the owner's questions are hexadecimal, and a peer's is replaced by such a one, so none starts like this. */
export const GROUP_QUESTION = "apr_";

export function isForGroup(questionId: string): boolean {
  return questionId.startsWith(GROUP_QUESTION);
}

/** The group whose approval a run waits for, if that is what it waits for. */
export function groupAwaited({ kind, name }: Waiting, timeline: readonly TimelineEntry[]): string | undefined {
  if (kind !== "approval") return undefined;
  const asked = timeline.findLast(
    (entry) => entry.type === "question_asked" && !!entry.question.by && entry.question.text === name,
  );
  return asked?.type === "question_asked" ? asked.question.by : undefined;
}

/** All that an approver sees. */
export type Approval = {
  id: string;
  /** The run at the root, however deep the agent that asks. */
  run: string;
  agent: string;
  action: string;
  details: Json;
  /** Whose request it is. */
  person: string;
  by: string;
  /** When it times out, in ISO 8601. */
  until: string | null;
};

export type DecidedApproval = Approval & { approved: boolean; decidedBy: string; decidedAt: number };

export type Decision = { id: string; run: string; action: string; approved: boolean };

export interface Approver {
  person: string;
  groups: readonly string[];
  /** One human may have several names, each through another client. */
  isAlso(person: string): boolean;
}

const YES = /^(y|yes|ok|okay|approve|approved|true|예|네|응|승인|승인합니다|좋아|좋아요)[.!]?$/i;
const NO = /^(n|no|nope|no,? thanks|deny|false|cancel|아니[요오]?|아뇨|취소|거절)?[.!]?$/i;

/** Whether an answer to a yes-or-no question holds words or files that nobody will read. */
export function saysMore({ parts }: Pick<Message, "parts">): boolean {
  const text = textOf(parts).trim().normalize();
  return !(YES.test(text) || NO.test(text)) || parts.some(isFile);
}

/** Only a plain yes approves; whatever else is said declines. */
export function approves(answer: Message | undefined): boolean {
  const parts = answer?.parts ?? [];
  const data = dataOf(parts);
  return isObject(data) && "approved" in data ? data.approved === true : YES.test(textOf(parts).trim().normalize());
}

/** Run ids sort by time. */
export function oldestFirst(approvals: readonly Approval[]): Approval[] {
  return approvals.toSorted((a, b) => a.run.localeCompare(b.run));
}

const DECIDED_SHOWN = 100;

export function latestDecided(decided: readonly DecidedApproval[]): DecidedApproval[] {
  return decided.toSorted((a, b) => b.decidedAt - a.decidedAt).slice(0, DECIDED_SHOWN);
}
