/** From what an agent's function returned or threw to how its task ends. */

import type { Reply } from "../../core/agent/content.ts";
import { checkedReply, isReply } from "../../core/agent/reply.ts";
import { errorInfo, type TeamError } from "../../core/errors.ts";
import type { Ending } from "../../core/task/events.ts";
import { type StoredReply, storeReply, textOf } from "../../core/task/parts.ts";
import type { TaskView } from "../../core/task/task-view.ts";
import { DECLINED } from "../operations/task.ts";
import type { Attempt } from "./attempt.ts";

/** A copy of the reply's known fields, which the agent can no longer change and which is sure to be JSON. */
function stored(attempt: Attempt, reply: Reply, streamed: string): StoredReply {
  const { text, data, files, basis, sources, direct, attached, verdicts, review } = reply;
  const known = { text: text || streamed, data, files, basis, sources, direct, attached, verdicts, review };
  return JSON.parse(JSON.stringify(attempt.keep(storeReply(known))));
}

export function replyFrom(attempt: Attempt, returned: unknown, streamed: string): StoredReply {
  if (typeof returned === "string" || returned === undefined) return { parts: [{ text: returned ?? streamed }] };
  return stored(attempt, checkedReply(returned), streamed);
}

export function failureOf(error: TeamError, attempt: Attempt, returned?: StoredReply): Ending {
  const { view } = attempt;
  const partial = error.partial && isReply(error.partial) ? stored(attempt, error.partial, view.text) : undefined;
  const hasContent = partial?.parts.some((part) => part.text !== "") || partial?.verdicts?.length;
  const kept = error.code === "budget_exceeded" && !view.text ? finishedCalls(view) : undefined;
  const reply = returned ?? (hasContent ? partial : kept);
  return { state: error.code === DECLINED ? "rejected" : "failed", error: errorInfo(error), reply };
}

/** What the task's peers had already answered, which was paid for. */
function finishedCalls({ timeline, identity }: TaskView): StoredReply | undefined {
  const texts = timeline.flatMap((entry) =>
    entry.type === "call_ended" && entry.task === identity.id && entry.state === "completed"
      ? [textOf(entry.parts ?? [])]
      : [],
  );
  return texts.length > 0 ? { parts: [{ text: texts.join("\n\n") }] } : undefined;
}
