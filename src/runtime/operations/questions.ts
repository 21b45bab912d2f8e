import { isObject } from "../../core/json.ts";
import type { Question } from "../../core/task/extension.ts";
import { dataOf, textOf } from "../../core/task/parts.ts";
import type { Message } from "../../core/task/wire.ts";
import type { Attempt } from "../attempt/attempt.ts";
import type { Branch } from "../attempt/pace.ts";

interface AskOptions {
  branch: Branch;
  /** The call whose peer is asking. */
  call?: string;
  signal?: AbortSignal;
}

/** Puts a question to the task's owner, unless an earlier attempt already has, and waits for the answer. */
export async function awaitAnswer(attempt: Attempt, question: Question, options: AskOptions): Promise<Message> {
  const { branch, call, signal } = options;
  const { questions } = attempt.view;
  if (!questions.has(question.id)) attempt.append({ type: "question_asked", question, call });
  branch.question = question.id;
  try {
    return await attempt.until(() => questions.get(question.id)?.answer, signal);
  } finally {
    branch.question = undefined;
  }
}

const YES = /^(y|yes|ok|okay|approve|approved|true|예|네|응|승인|승인합니다|좋아|좋아요)[.!]?$/i;

/** Only a plain yes approves; whatever else is said declines. */
export function approves({ parts }: Message): boolean {
  const data = dataOf(parts);
  return isObject(data) && "approved" in data ? data.approved === true : YES.test(textOf(parts).trim().normalize());
}
