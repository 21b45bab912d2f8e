import { isObject } from "../../core/json.ts";
import type { Question } from "../../core/task/extension.ts";
import { dataOf, isFile, textOf } from "../../core/task/parts.ts";
import type { Message } from "../../core/task/wire.ts";
import type { Attempt } from "../attempt/attempt.ts";
import type { Branch } from "../attempt/pace.ts";
import { untilDeadline } from "./waits.ts";

interface AskOptions {
  branch: Branch;
  /** The call whose peer is asking. */
  call?: string;
  signal?: AbortSignal;
}

/**
 * Puts a question to the task's owner, unless an earlier attempt already has, and waits for the answer.
 * Gives undefined once the question has been withdrawn, as it is at the branch's deadline.
 */
export async function awaitAnswer(
  attempt: Attempt,
  question: Question,
  options: AskOptions,
): Promise<Message | undefined> {
  const { branch, call, signal } = options;
  const { id } = question;
  const { questions } = attempt.view;
  const inherited = attempt.recording.answers.get(id);
  if (inherited) return inherited;
  if (!questions.has(id)) attempt.append({ type: "question_asked", question, call });
  const closed = (): true | undefined => !questions.get(id)?.open || undefined;
  branch.asks = true;
  attempt.pace.review();
  try {
    if (await untilDeadline(attempt, branch, closed, signal)) return questions.get(id)?.answer;
    // An answer may be committed at this very moment, so this goes past the view, and the first in the log counts.
    attempt.writer.append({ type: "question_withdrawn", id });
    await attempt.until(closed, signal);
    return questions.get(id)?.answer;
  } finally {
    branch.asks = false;
  }
}

const YES = /^(y|yes|ok|okay|approve|approved|true|예|네|응|승인|승인합니다|좋아|좋아요)[.!]?$/i;
const NO = /^(n|no|nope|no,? thanks|deny|false|cancel|아니[요오]?|아뇨|취소|거절)?[.!]?$/i;

/** Whether an answer to a yes-or-no question holds words or files that nobody will read. */
export function saysMore({ parts }: Message): boolean {
  const text = textOf(parts).trim().normalize();
  return !(YES.test(text) || NO.test(text)) || parts.some(isFile);
}

/** Only a plain yes approves; whatever else is said declines. */
export function approves(answer: Message | undefined): boolean {
  const parts = answer?.parts ?? [];
  const data = dataOf(parts);
  return isObject(data) && "approved" in data ? data.approved === true : YES.test(textOf(parts).trim().normalize());
}
