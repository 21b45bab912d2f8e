/** A task's view as A2A shows it: whole, and as the updates that each event makes. */

import { isForGroup } from "../core/task/approval.ts";
import type { LoggedEvent } from "../core/task/events.ts";
import type { TaskData, TimelineEntry } from "../core/task/extension.ts";
import { sourceListPart, textOf } from "../core/task/parts.ts";
import { ANSWER } from "../core/task/remote-task.ts";
import type { TaskView } from "../core/task/task-view.ts";
import {
  type Artifact,
  EXTENSION,
  type Message,
  type Metadata,
  type Part,
  type StreamResponse,
  type TaskStatus,
  WIRE_STATES,
  type WireTask,
} from "../core/task/wire.ts";
import { outgoingParts } from "./outgoing-json.ts";

export interface SnapshotOptions {
  historyLength?: number | undefined;
  /** Leaves out the timeline, as a list does. */
  brief?: boolean;
  artifacts?: boolean;
  passage?: string | undefined;
}

function extended(data: TaskData): Metadata {
  return { [EXTENSION]: data };
}

function agentMessage({ identity }: TaskView, messageId: string, parts: Part[]): Message {
  return { messageId, taskId: identity.id, contextId: identity.contextId, role: "ROLE_AGENT", parts };
}

function statusOf(view: TaskView, progress?: TimelineEntry): TaskStatus {
  const { question, ending, identity } = view;
  const status: TaskStatus = { state: WIRE_STATES[view.state], timestamp: new Date(view.changedAt).toISOString() };
  if (question) {
    const text = question.kind === "approval" ? `Approve (yes or no)? ${question.text}` : question.text;
    const details = question.details === undefined ? [] : [{ data: question.details }];
    status.message = agentMessage(view, question.id, [{ text }, ...details]);
  } else if (ending?.error) {
    const text = [ending.error.message, ending.error.hint].filter(Boolean).join(" ");
    status.message = agentMessage(view, `${identity.id}-end`, [{ text }]);
  } else if (progress?.type === "progress" && !ending) {
    status.message = agentMessage(view, `${identity.id}-${progress.seq}`, [{ text: progress.text }]);
  }
  return status;
}

function answerParts(view: TaskView): Part[] {
  const { ending, text } = view;
  if (!ending?.reply) return text ? [{ text }] : (view.soFar()?.parts ?? []);
  const { sources } = ending.reply;
  const parts = outgoingParts(ending.reply.parts);
  return sources?.length ? [...parts, sourceListPart(sources)] : parts;
}

function artifactsOf(view: TaskView): Artifact[] {
  const answer = answerParts(view);
  const others = [...view.artifacts].map(([name, parts]) => ({ artifactId: name, name, parts: outgoingParts(parts) }));
  const isBlank = answer.every((part) => part.text === "");
  if (answer.length === 0 || (isBlank && others.length > 0)) return others;
  return [{ artifactId: ANSWER, name: ANSWER, parts: answer }, ...others];
}

function historyOf(view: TaskView): Message[] {
  const { id: taskId, contextId } = view.identity;
  const history = view.submission ? [Object.assign({}, view.submission.message, { taskId, contextId })] : [];
  const exchanges = [...view.questions.values()].flatMap(({ question, answer }) =>
    answer && !isForGroup(question.id)
      ? [agentMessage(view, question.id, [{ text: question.text }]), { ...answer, contextId }]
      : [],
  );
  return [...history, ...exchanges].map((message) => ({ ...message, parts: outgoingParts(message.parts) }));
}

export function snapshotOf(view: TaskView, options: SnapshotOptions = {}): WireTask {
  const { historyLength = Infinity, brief = false, artifacts = true } = options;
  const data: TaskData = view.summary;
  data.seq = view.seq;
  if (options.passage) data.passage = options.passage;
  if (!brief) data.timeline = [...view.timeline];
  if (view.requests.size > 0) data.requests = [...view.requests.values()];
  return {
    id: view.identity.id,
    contextId: view.identity.contextId,
    status: statusOf(view),
    artifacts: artifacts ? artifactsOf(view) : undefined,
    history: historyLength > 0 ? historyOf(view).slice(-historyLength) : undefined,
    metadata: extended(data),
  };
}

/** A completed task's answer as a bare message. */
export function directReplyOf(view: TaskView): Message {
  const { taskId, ...message } = agentMessage(view, `${view.identity.id}-end`, answerParts(view));
  return { ...message, metadata: extended({ ...view.summary, timeline: view.timeline }) };
}

/** Applies an event to the view, and returns what a subscriber is told of it, given the answer's text that it has. */
export function applyEvent(view: TaskView, event: LoggedEvent, streamed: string = view.text): StreamResponse[] {
  const { id: taskId, contextId } = view.identity;
  const { state, question, waiting, downMs } = view;
  const entry = view.apply(event);
  const { seq } = event;
  const artifact = (name: string, parts: Part[], rest: object): StreamResponse => ({
    artifactUpdate: { taskId, contextId, artifact: { artifactId: name, name, parts }, ...rest },
  });
  if (event.type === "text_written") {
    const metadata = event.basis && extended({ basis: event.basis });
    return [artifact(ANSWER, [{ text: event.text }], { append: !event.replace && streamed !== "", metadata })];
  }
  if (event.type === "artifact_added") return [artifact(event.name, outgoingParts(event.parts), { lastChunk: true })];

  const changed = view.state !== state || view.question !== question || view.waiting !== waiting;
  const requests = event.type === "budget_requested" ? [event.request] : undefined;
  // A follower takes all the time since the last summary for work.
  const wasDown = view.downMs !== downMs;
  if (!changed && !wasDown && !entry && !requests) return [];
  const summary = changed || wasDown || view.ending ? view.summary : undefined;
  const metadata = extended({ ...summary, seq, timeline: entry && [entry], requests });
  const status = { statusUpdate: { taskId, contextId, status: statusOf(view, entry), metadata } };
  const answer = event.type === "task_ended" ? artifactsOf(view).find(({ name }) => name === ANSWER) : undefined;
  // A caller stops following at a wait, and should have the result as it stands by then.
  const soFar = changed && (view.question || view.waiting) && view.soFar();
  if (!answer) return soFar ? [artifact(ANSWER, soFar.parts, { append: false }), status] : [status];
  // What was streamed is not sent again, so a client that joins all chunks gets the answer once.
  const append = streamed !== "" && streamed === textOf(answer.parts);
  const rest = append ? [{ text: "" }, ...answer.parts.slice(1)] : answer.parts;
  const basis = extended({ basis: summary?.basis });
  return [artifact(ANSWER, rest, { append, lastChunk: true, metadata: basis }), status];
}
