/** Asking for a yes: of the task's owner, or of groups. */

import { unknownGroupHint } from "../../config/groups.ts";
import { TeamError } from "../../core/errors.ts";
import { derivedId } from "../../core/ids.ts";
import { type Approval, approves, GROUP_QUESTION, saysMore } from "../../core/task/approval.ts";
import type { Question } from "../../core/task/extension.ts";
import { runOf, type TaskView } from "../../core/task/task-view.ts";
import { ApprovalIndex } from "../../store/approval-index.ts";
import type { Attempt } from "../attempt/attempt.ts";
import type { Branch } from "../attempt/pace.ts";
import type { Environment } from "../environment.ts";
import { awaitAnswer } from "./questions.ts";

interface Asking {
  /** As the owner would be asked. */
  question: Question;
  branch: Branch;
  /** The group that the code names. */
  by?: string | undefined;
  /** Those that have to approve beside it. */
  groups: readonly string[];
}

/** Of this task, and of those that it goes on from after a divergence. */
export function groupsByQuestion({ questions, submission }: TaskView): Record<string, string> {
  const own = [...questions].flatMap(([id, { question }]) => (question.by ? [[id, question.by]] : []));
  return { ...submission?.askedGroups, ...Object.fromEntries(own) };
}

/** The groups that the task has asked, in any question whose id starts so. */
export function groupsAsked({ view }: Attempt, stem: string = GROUP_QUESTION): string[] {
  return Object.entries(groupsByQuestion(view)).flatMap(([id, group]) => (id.startsWith(stem) ? group : []));
}

function stemOf(questionId: string): string {
  return GROUP_QUESTION + questionId.slice(0, 16);
}

/** The groups that have been asked in the owner's place, for this one question. */
export function groupsAskedOf(attempt: Attempt, questionId: string): string[] {
  return groupsAsked(attempt, stemOf(questionId));
}

/** Takes a question back from the owner, and from any group that was asked in their place. */
export function withdrawApproval(attempt: Attempt, questionId: string): void {
  for (const [id, { open }] of attempt.view.questions) {
    if (open && (id === questionId || id.startsWith(stemOf(questionId))))
      attempt.append({ type: "question_withdrawn", id });
  }
}

function requireGroup({ groups }: Environment, group: unknown): void {
  if (typeof group === "string" && group !== "" && (groups?.includes(group) ?? true)) return;
  const message = `task.approve was given ${JSON.stringify(group)} as \`by\`, which is no group.`;
  const hint = groups && typeof group === "string" ? unknownGroupHint(group, groups) : "Give the name of one group.";
  throw new TeamError("group_unknown", message, { hint });
}

/**
 * Each group that the code or a rule names has to approve, one after the other, so that neither can weaken the other.
 * A group that has been asked stays asked when the code or the rules change. With no group, the owner decides.
 */
export async function awaitApproval(env: Environment, attempt: Attempt, asking: Asking): Promise<boolean> {
  const { branch } = asking;
  const { waits } = branch;
  branch.waits = true;
  const approved = await askInTurn(env, attempt, asking);
  branch.waits = waits;
  if (!waits) await attempt.pace.resume();
  return approved;
}

async function askInTurn(env: Environment, attempt: Attempt, asking: Asking): Promise<boolean> {
  const { question, branch, by } = asking;
  const { questions } = attempt.view;
  const stem = stemOf(question.id);
  const asked = groupsAsked(attempt, stem);
  if (by !== undefined && !asked.includes(by)) requireGroup(env, by);
  const groups = new Set([...asked, ...(by === undefined ? [] : [by]), ...asking.groups]);
  if (groups.size === 0) {
    const answer = await awaitAnswer(attempt, question, { branch });
    if (answer && saysMore(answer) && !attempt.stopped) {
      attempt.tell("warning", {
        en: `The answer was taken as a ${approves(answer) ? "yes" : "no"}, and nothing else in it was read. Send any new request or file again.`,
        ko: `답변을 ${approves(answer) ? "승인으로" : "거절로"} 받아들였고, 나머지 내용은 읽지 않았습니다. 새 요청이나 파일은 다시 보내 주세요.`,
      });
    }
    return approves(answer);
  }
  // The owner was asked before the action became a group's to approve.
  if (questions.get(question.id)?.open) attempt.append({ type: "question_withdrawn", id: question.id });
  for (const group of groups) {
    const id = stem + derivedId(group).slice(0, 8);
    if (!(await awaitGroup(env, attempt, { ...question, id, by: group }, branch))) return false;
  }
  return true;
}

async function awaitGroup(
  env: Environment,
  attempt: Attempt,
  question: Question & { by: string },
  branch: Branch,
): Promise<boolean> {
  const { view, person } = attempt;
  const { id, by, until } = question;
  const inherited = attempt.recording.answers.get(id);
  if (inherited) return approves(inherited);
  const { id: taskId, agent } = view.identity;
  const { text: action, details = null } = env.redact(question);
  const index = new ApprovalIndex(env.log.store);
  if (!view.questions.has(id)) {
    const approval: Approval = { id, run: runOf(view), agent, action, details, person, by, until: until ?? null };
    await attempt.outlast(() => Promise.all([index.add(taskId, approval), env.announce?.(taskId, approval)]));
  }
  branch.waiting = { kind: "approval", name: action, ...(until && { until }) };
  const answer = await awaitAnswer(attempt, question, { branch });
  branch.waiting = null;
  await attempt.outlast(() => index.remove(taskId, id));
  return approves(answer);
}
