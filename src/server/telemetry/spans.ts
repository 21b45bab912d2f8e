/** An ended task's log as OpenTelemetry spans, with the GenAI attributes. */

import { type Attributes, SpanKind } from "@opentelemetry/api";
import { derivedId } from "../../core/ids.ts";
import type { LoggedEvent } from "../../core/task/events.ts";
import { callerData, type TimelineEntry } from "../../core/task/extension.ts";
import { textOf } from "../../core/task/parts.ts";
import type { TaskView } from "../../core/task/task-view.ts";
import type { Part } from "../../core/task/wire.ts";

/** OpenTelemetry's names for the providers whose names differ from ours. */
const PROVIDERS: Record<string, string> = { google: "gcp.gemini" };

interface Span {
  id: string;
  name: string;
  kind: SpanKind;
  from: number;
  to: number;
  attributes?: Attributes;
  error?: string | undefined;
}

/** What a span may show of a text that a person or an agent wrote. Undefined when it may show none. */
export type Shown = (text: string) => string | undefined;

function messages(role: string, parts: readonly Part[] | undefined, shown: Shown): string | undefined {
  const content = parts && shown(textOf(parts));
  return content === undefined ? undefined : JSON.stringify([{ role, parts: [{ type: "text", content }] }]);
}

function taskSpan({ identity, submission, ending, createdAt, changedAt }: TaskView, shown: Shown): Span {
  const attributes = {
    "gen_ai.operation.name": "invoke_agent",
    "gen_ai.agent.name": identity.agent,
    "gen_ai.conversation.id": identity.contextId,
    "gen_ai.input.messages": messages("user", submission?.message.parts, shown),
    "gen_ai.output.messages": messages("assistant", ending?.reply?.parts, shown),
    "a2a_team.task": identity.id,
    "a2a_team.run": (submission && callerData(submission.message).parent?.run) ?? identity.id,
    "a2a_team.state": ending?.state,
  };
  const name = `invoke_agent ${identity.agent}`;
  return {
    id: identity.id,
    name,
    kind: SpanKind.SERVER,
    from: createdAt,
    to: changedAt,
    attributes,
    error: ending?.error?.code,
  };
}

/** The entry that first ended each call to a peer or to a model, by that call's id. */
interface Endings {
  calls: Map<string, Extract<TimelineEntry, { type: "call_ended" }>>;
  models: Map<string, Extract<TimelineEntry, { type: "model_finished" }>>;
}

function entrySpan(entry: TimelineEntry, view: TaskView, { calls, models }: Endings): Span | undefined {
  const { identity, createdAt, changedAt } = view;
  if (entry.type === "task_started") {
    return {
      id: derivedId(identity.id, "queue"),
      name: `queue ${identity.agent}`,
      kind: SpanKind.CONSUMER,
      from: createdAt,
      to: entry.at,
    };
  }
  if (entry.type === "call_started") {
    const end = calls.get(entry.call);
    const error = end?.state === "completed" ? undefined : (end?.state ?? "canceled");
    const attributes = { "gen_ai.agent.name": entry.peer };
    return {
      id: entry.call,
      name: `call ${entry.peer}`,
      kind: SpanKind.CLIENT,
      from: entry.at,
      to: end?.at ?? changedAt,
      attributes,
      error,
    };
  }
  if (entry.type !== "model_started") return undefined;
  const end = models.get(entry.id);
  const [provider = "", ...rest] = entry.model.split("/");
  const model = rest.join("/") || provider;
  const attributes = {
    "gen_ai.operation.name": "chat",
    "gen_ai.provider.name": PROVIDERS[provider] ?? provider,
    "gen_ai.request.model": model,
    "gen_ai.usage.input_tokens": end?.tokens?.inputTokens,
    "gen_ai.usage.output_tokens": end?.tokens?.outputTokens,
    "a2a_team.cost_usd": end?.costUsd,
  };
  const error = end?.charged ? undefined : "not_answered";
  return {
    id: entry.id,
    name: `chat ${model}`,
    kind: SpanKind.CLIENT,
    from: entry.at,
    to: end?.at ?? changedAt,
    attributes,
    error,
  };
}

function stepSpans(taskId: string, events: readonly LoggedEvent[], shown: Shown): Span[] {
  const started = new Map(events.flatMap((event) => (event.type === "operation_started" ? [[event.key, event]] : [])));
  return events.flatMap((event): Span[] => {
    const start = event.type === "operation_finished" ? started.get(event.key) : undefined;
    if (event.type !== "operation_finished" || !start?.label.startsWith("step")) return [];
    const error = event.outcome.error?.code ?? event.outcome.thrown?.name;
    // A step is often named after what it works on: a question, an address or a file.
    const name = shown(start.label) ?? "step";
    return [{ id: derivedId(taskId, event.seq), name, kind: SpanKind.INTERNAL, from: start.at, to: event.at, error }];
  });
}

/** An agent's code may put anything in an error's code or name. `_OTHER` is OpenTelemetry's word for the rest. */
function errorType(error: string, shown: Shown): string {
  return /^([a-z_]+|[A-Za-z]*(Error|Exception))$/.test(error) ? error : (shown(error) ?? "_OTHER");
}

/** The task's own span comes first, and is the parent of the others. */
export function spansOf(view: TaskView, events: readonly LoggedEvent[], shown: Shown): Span[] {
  const { id } = view.identity;
  const own = view.timeline.filter((entry) => entry.task === id);
  const endings: Endings = { calls: new Map(), models: new Map() };
  for (const entry of own.toReversed()) {
    if (entry.type === "call_ended") endings.calls.set(entry.call, entry);
    else if (entry.type === "model_finished") endings.models.set(entry.id, entry);
  }
  const inner = [...own.flatMap((entry) => entrySpan(entry, view, endings) ?? []), ...stepSpans(id, events, shown)];
  return [taskSpan(view, shown), ...inner].map((span) => ({
    ...span,
    error: span.error && errorType(span.error, shown),
  }));
}
