/** From what an agent's function returned or threw to how its task ends. */

import type { Reply } from "../../core/agent/content.ts";
import { checkedReply, isReply } from "../../core/agent/reply.ts";
import { errorInfo, hasCode, TeamError } from "../../core/errors.ts";
import type { Ending } from "../../core/task/events.ts";
import { type StoredReply, storeReply, textOf } from "../../core/task/parts.ts";
import { OVER_LIMIT } from "../../core/task/reached-limit.ts";
import type { TaskView } from "../../core/task/task-view.ts";
import type { Environment } from "../environment.ts";
import { DECLINED } from "../operations/task.ts";
import type { Attempt } from "./attempt.ts";

const MAX_CRASHES = 5;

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
  const kept = hasCode(error, ...OVER_LIMIT) && !view.text ? finishedCalls(view) : undefined;
  const reply = returned ?? (hasContent ? partial : (view.soFar(errorInfo(error)) ?? kept));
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

/** Why a claimed task cannot be run at all. */
export function obstacleOf(env: Environment, { view, writer }: Attempt): TeamError | undefined {
  if (view.damaged || !view.submission) return damaged(view);
  if (view.submission.revision !== env.revision) return changed(env, view.submission.revision);
  return writer.row.crashes >= MAX_CRASHES ? keptCrashing(env.name) : undefined;
}

function damaged({ identity }: TaskView): TeamError {
  return new TeamError("record_damaged", `A stored record of task ${identity.id} is damaged, so it cannot resume.`, {
    hint: "Send the request again. Other tasks are not affected.",
  });
}

function changed({ name, revision = 1 }: Environment, before = 1): TeamError {
  const message = `This task began under revision ${before} of ${name}, which is now at ${revision}.`;
  const hint = "`a2a-team retry RUN` starts it afresh. Its timeline shows what it had done.";
  return new TeamError("agent_changed", message, { hint });
}

function keptCrashing(agent: string): TeamError {
  return new TeamError("task_crashed", `${agent}'s process died ${MAX_CRASHES} times while it ran this task.`, {
    hint: `Look in ${agent}'s log for what ends the process, such as process.exit, a lack of memory, or code that blocks the event loop until \`up\` kills it.`,
  });
}
