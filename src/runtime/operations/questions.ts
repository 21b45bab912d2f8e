import type { Timeout } from "../../core/agent/agent.ts";
import { derivedId } from "../../core/ids.ts";
import type { Question } from "../../core/task/extension.ts";
import type { Message } from "../../core/task/wire.ts";
import { abortable, ignore } from "../../core/waiting.ts";
import type { Attempt } from "../attempt/attempt.ts";
import type { Branch } from "../attempt/pace.ts";
import type { Performance } from "../journal/operation.ts";
import { setDeadline, untilDeadline } from "./waits.ts";

interface AskOptions {
  branch: Branch;
  /** The call whose peer is asking. */
  call?: string;
  signal?: AbortSignal;
  /** Resolves if that peer goes on without an answer. */
  movedOn?: Promise<void>;
}

/** The question that an operation asks. */
export function questionOf(
  attempt: Attempt,
  asked: Omit<Question, "id">,
  timeout: Timeout | undefined,
  performance: Performance,
): Question {
  const { key } = performance;
  const asker = attempt.submission.resumes ?? attempt.view.identity.id;
  // A question that timed out is asked anew in a new try.
  const tries = attempt.recording.tries.get(key);
  const until = setDeadline(attempt, performance, timeout);
  return { id: tries ? derivedId(asker, key, tries) : derivedId(asker, key), ...asked, ...until };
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
  if (!call) branch.watcher?.set({ kind: question.kind, name: question.text, by: question.by, until: question.until });
  const closed = (): true | undefined => !questions.get(id)?.open || undefined;
  branch.asks = true;
  attempt.pace.review();
  try {
    if (!questions.has(id)) {
      // One at a time: while another is open, a caller would stop following before the last answer has had its effect.
      while (branch.watcher && !question.by) {
        if (!(await awaitTurn(attempt, options))) return undefined;
        if (!attempt.view.question) break;
      }
      attempt.append({ type: "question_asked", question, call });
    }
    if (await untilDeadline(attempt, branch, closed, signal)) return questions.get(id)?.answer;
    // An answer may be committed at this very moment, so this goes past the view, and the first in the log counts.
    attempt.writer.append({ type: "question_withdrawn", id });
    await attempt.until(closed, signal);
    return questions.get(id)?.answer;
  } finally {
    branch.asks = false;
    if (!call) branch.watcher?.set(null);
  }
}

/** Waits until the task has no open question and nothing else to do. False if the question is no longer needed by then. */
async function awaitTurn(attempt: Attempt, { branch, signal = attempt.signal, movedOn }: AskOptions): Promise<boolean> {
  const withdrawn = branch.signal && abortable(new Promise(ignore), branch.signal).catch(ignore);
  const idle = attempt.until(() => !attempt.view.question || undefined, signal).then(() => attempt.pace.untilAllWait());
  const ends = [idle.then(() => true), movedOn, withdrawn].filter(Boolean);
  return (await abortable(Promise.race(ends), signal)) === true;
}
