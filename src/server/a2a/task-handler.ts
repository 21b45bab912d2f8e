import type { Handler, RequestContext, TaskPage, UpdateStream } from "../../a2a/handler.ts";
import type { ListRequest, SendRequest, TaskRequest } from "../../a2a/requests.ts";
import { applyEvent, directReplyOf, snapshotOf } from "../../a2a/snapshot.ts";
import { notExposed } from "../../access/gate.ts";
import type { Slice } from "../../config/slice.ts";
import { TeamError } from "../../core/errors.ts";
import { stableJson } from "../../core/json.ts";
import { callerData, extensionOf } from "../../core/task/extension.ts";
import { type Caller, ownerOf } from "../../core/task/owner.ts";
import { fromParts } from "../../core/task/parts.ts";
import type { TaskView } from "../../core/task/task-view.ts";
import {
  EXTENSION,
  isEnded,
  type Message,
  type SendResponse,
  type StreamResponse,
  stateOf,
  type WireTask,
} from "../../core/task/wire.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import type { Cursor } from "../../store/cursor.ts";
import { findTasks } from "../../store/search.ts";
import type { TaskQuery } from "../../store/store.ts";

/** How long a cancel waits for its descendants' accounts, so that its answer has the whole usage. */
const SETTLE_MS = 1500;
/** How long one page of a search may read. */
const SEARCH_MS = 1000;

/** A2A's operations on one agent's event log. Every answer is a view of committed events. */
export class TaskHandler implements Handler {
  readonly #runtime: Runtime;
  readonly #slice: Slice;

  constructor(runtime: Runtime, slice: Slice) {
    this.#slice = slice;
    this.#runtime = runtime;
  }

  async send(request: SendRequest, context: RequestContext): Promise<SendResponse> {
    const { returnImmediately, historyLength } = request.configuration ?? {};
    const view = await this.accept(request.message, context);
    if (callerData(request.message).withdrawn) await this.#settle(view, context);
    else if (!returnImmediately) {
      // A caller that meters this task must hear of a budget request, or both would wait for ever.
      await this.#follow(view, context, () => !!view.ending || !!view.question || view.requests.size > 0);
    }
    if (view.ending?.reply?.direct && view.state === "completed") return { message: directReplyOf(view) };
    return { task: snapshotOf(view, { historyLength }) };
  }

  async stream(request: SendRequest, context: RequestContext): Promise<UpdateStream> {
    const view = await this.accept(request.message, context);
    return this.#updates(view, context, request.configuration?.historyLength, undefined);
  }

  async subscribe({ id, historyLength }: TaskRequest, context: RequestContext): Promise<UpdateStream> {
    const row = await this.#runtime.find(ownerOf(context.caller), id);
    if (isEnded(row.state)) throw new TeamError("task_ended", `Task ${id} has ended.`, { hint: "Get it instead." });
    const view = await this.#runtime.attach(row);
    return this.#updates(view, context, historyLength, view.question?.id);
  }

  async get({ id, historyLength }: TaskRequest, context: RequestContext): Promise<WireTask> {
    return snapshotOf(await this.view(id, context), { historyLength });
  }

  async view(id: string, { caller }: RequestContext): Promise<TaskView> {
    return this.#runtime.attach(await this.#runtime.find(ownerOf(caller), id));
  }

  async list(request: ListRequest, { caller }: RequestContext): Promise<TaskPage> {
    const { log } = this.#runtime;
    const { status, pageSize, historyLength, statusTimestampAfter, includeArtifacts } = request;
    if (status === "TASK_STATE_AUTH_REQUIRED") return { tasks: [], nextPageToken: "", pageSize, totalSize: 0 };
    const query = {
      owner: ownerOf(caller),
      contextId: request.contextId || undefined,
      state: status && stateOf(status),
      updatedSince: statusTimestampAfter === undefined ? undefined : Date.parse(statusTimestampAfter),
    };
    const after = readPageToken(request.pageToken);
    const search = request.search?.trim();
    const page = await findTasks(log.store, { ...query, after, limit: pageSize }, search, Date.now() + SEARCH_MS);
    const tasks: WireTask[] = [];
    for (const { row, passage } of page.found) {
      tasks.push(snapshotOf(await log.view(row), { historyLength, brief: true, artifacts: includeArtifacts, passage }));
    }
    const nextPageToken = page.last ? `${page.last.updatedAt}_${page.last.id}` : "";
    return { tasks, nextPageToken, pageSize, totalSize: search ? tasks.length : await log.store.count(query) };
  }

  async cancel({ id }: TaskRequest, context: RequestContext): Promise<WireTask> {
    const owner = ownerOf(context.caller);
    await this.#runtime.find(owner, id);
    await this.#runtime.cancel(id);
    const view = await this.#runtime.attach(await this.#runtime.find(owner, id));
    if (view.state !== "canceled") {
      throw new TeamError("task_not_cancelable", `Task ${id} has already ended as ${view.state}.`, {
        hint: "Get the task to see its result.",
      });
    }
    await this.#settle(view, context);
    return snapshotOf(view);
  }

  /** Commits a message, and gives the task that it started or answered. */
  async accept(message: Message, { caller, traceparent, transcript, onAccepted }: RequestContext): Promise<TaskView> {
    const { name, settings } = this.#slice;
    const isOutsider = caller.kind === "client" && !settings.expose;
    if (isOutsider && !message.taskId && !(await this.#isRetry(ownerOf(caller), message))) throw notExposed(name);
    const view = await this.#runtime.receive(ownerOf(caller), believed(message, caller, traceparent), {
      groups: caller.groups,
      transcript,
    });
    if (onAccepted) await onAccepted(view.identity.id, view.seq);
    return view;
  }

  /** Whether the message asks for one of the owner's runs again, and for nothing else. */
  async #isRetry(owner: string, message: Message): Promise<boolean> {
    const { retryOf, skill, attached } = callerData(message);
    if (!retryOf || skill || attached) return false;
    const { submission } = await this.#runtime.log.view(await this.#runtime.find(owner, retryOf));
    return stableJson(fromParts(message.parts)) === stableJson(fromParts(submission?.message.parts ?? []));
  }

  /** The events after those that the view has, until the caller leaves. */
  cursor(view: TaskView, context: RequestContext): Cursor {
    const cursor = this.#runtime.log.follow(view.identity.id, view.seq);
    context.onDisconnect(() => cursor.close());
    return cursor;
  }

  #settle(view: TaskView, context: RequestContext): Promise<void> {
    return this.#follow(view, context, () => view.children.size === 0 && view.ledger.holds.size === 0, SETTLE_MS);
  }

  /** Brings the view forward until `done`, or until the caller leaves. */
  async #follow(view: TaskView, context: RequestContext, done: () => boolean, timeoutMs?: number): Promise<void> {
    if (done()) return;
    const cursor = this.cursor(view, context);
    const timer = timeoutMs && setTimeout(() => cursor.close(), timeoutMs);
    try {
      while (!done()) {
        const events = await cursor.next();
        if (events.length === 0) return;
        for (const event of events) view.apply(event);
      }
    } finally {
      clearTimeout(timer);
      cursor.close();
    }
  }

  /** A snapshot and then updates, until the task ends or asks a question other than the `known` one. */
  async *#updates(
    view: TaskView,
    context: RequestContext,
    historyLength: number | undefined,
    known: string | undefined,
  ): UpdateStream {
    const done = (): boolean => !!view.ending || (!!view.question && view.question.id !== known);
    const cursor = this.cursor(view, context);
    try {
      yield [{ task: snapshotOf(view, { historyLength }) }];
      while (!done()) {
        const events = await cursor.next();
        if (events.length === 0) return;
        const updates: StreamResponse[] = [];
        for (const event of events) if (!done()) updates.push(...applyEvent(view, event));
        if (updates.length > 0) yield updates;
      }
    } finally {
      cursor.close();
    }
  }
}

/** The message with the fields that its sender may set. The runtime's own are believed only under an agent's token. */
function believed(message: Message, caller: Caller, traceparent: string | undefined): Message {
  if (!traceparent && (caller.kind === "agent" || !extensionOf(message))) return message;
  const given = callerData(message);
  const { parent, decision, withdrawn, leaving, resume, traceparent: _, ...documented } = given;
  // Without these the message would be taken for an answer or a request, which its sender did not mean.
  if (caller.kind === "client" && (decision || withdrawn || leaving !== undefined)) {
    throw new TeamError("invalid_params", "Only the team's own agents may send `decision`, `leaving` or `withdrawn`.", {
      hint: "Leave it out. To stop a task, use CancelTask.",
    });
  }
  const data = { ...(caller.kind === "agent" ? given : documented), traceparent };
  return { ...message, metadata: { ...message.metadata, [EXTENSION]: data } };
}

function readPageToken(token: string | undefined): TaskQuery["after"] {
  if (!token) return undefined;
  const [, updatedAt, id] = /^(\d{1,15})_([\w-]+)$/.exec(token) ?? [];
  if (id) return { updatedAt: Number(updatedAt), id };
  throw new TeamError("invalid_params", "params.pageToken is not one that this agent gave.", {
    hint: "Send the nextPageToken of the page before, or none.",
  });
}
