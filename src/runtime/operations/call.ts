import type { Connection, FollowOptions, RequestOptions } from "../../a2a/client/connection.ts";
import type { CallOptions, PeerReply } from "../../core/agent/agent.ts";
import { hasCode, TeamError } from "../../core/errors.ts";
import { derivedId, newId } from "../../core/ids.ts";
import { type CallerData, callerData, PRIORITIES, type Question } from "../../core/task/extension.ts";
import { previewParts, restoreReply, type StoredReply, textOf } from "../../core/task/parts.ts";
import { ANSWER, type RemoteTask } from "../../core/task/remote-task.ts";
import { traceOf, traceparentFor } from "../../core/task/trace.ts";
import {
  EXTENSION,
  type FileRef,
  isEnded,
  type Message,
  type Part,
  type StreamResponse,
} from "../../core/task/wire.ts";
import { ignore } from "../../core/waiting.ts";
import type { TextStream } from "../attempt/answer-text.ts";
import type { Attempt } from "../attempt/attempt.ts";
import type { Branch } from "../attempt/pace.ts";
import type { Performance } from "../journal/operation.ts";
import { seedOf } from "../seed.ts";
import { decide, limitReached, limitsLeft } from "./budget.ts";
import { Child } from "./child.ts";
import { awaitAnswer } from "./questions.ts";

const LEAVE_TIMEOUT_MS = 2000;

export interface CallRequest extends Performance {
  peer: Connection;
  parts: Part[];
  options: CallOptions;
  stream: TextStream | undefined;
}

export function callId({ view, recording }: Attempt, key: string): string {
  return derivedId(view.identity.id, key, recording.tries.get(key) ?? 0);
}

/** One `task.call`: it starts the child or re-attaches to it, and stands between it and the run until it ends. */
export class Call {
  readonly #attempt: Attempt;
  readonly #request: CallRequest;
  /** Also the message id, so that a replay finds the child that it already started. */
  readonly #id: string;
  readonly #child: Child;
  readonly #signal: AbortSignal;
  readonly #deciding = new Set<string>();
  /** The child as it was last heard of. */
  #remote: RemoteTask | undefined;

  constructor(attempt: Attempt, request: CallRequest) {
    const { key, peer, options } = request;
    this.#attempt = attempt;
    this.#request = request;
    this.#id = callId(attempt, key);
    this.#child = new Child(attempt, this.#id, peer);
    request.branch.callsStranger = !peer.member;
    request.branch.leave = () => this.#leave();
    this.#signal = options.signal ? AbortSignal.any([attempt.signal, options.signal]) : attempt.signal;
  }

  async run(): Promise<StoredReply & Pick<PeerReply, "refused">> {
    const attempt = this.#attempt;
    const { peer, options, key } = this.#request;
    const message = this.#firstMessage();
    let remote: RemoteTask;
    try {
      await this.#confirmIfRepeat();
      if (!attempt.view.children.has(this.#id)) {
        this.#signal.throwIfAborted();
        const preview = { ...message, parts: previewParts(message.parts), metadata: undefined };
        const activity = { type: "call_started", call: this.#id, peer: peer.name, message: preview } as const;
        attempt.append({ type: "activity_reported", activity, key });
        if (!peer.member) this.#request.noteEffect();
        await attempt.commit();
      }
      remote = await this.#outlastStore(message);
    } catch (error) {
      if (attempt.stopped) throw error;
      await this.#child.cancel(options.signal?.aborted ? "canceled" : "failed");
      throw options.signal?.aborted ? new TeamError("canceled", `The call to ${peer.name} was canceled.`) : error;
    }
    this.#child.ended(remote);
    const reply = replyOf(remote);
    const { error } = remote;
    const { refused } = this.#child;
    if (!error) return refused.length > 0 ? { ...reply, refused } : reply;
    const text = remote.data.agent ? error.message : `${peer.name} ended as ${remote.state}: ${error.message}`;
    throw TeamError.from({ ...error, message: text }, restoreReply(reply));
  }

  /** A member takes up where the earlier try stopped, if it still can. Any other peer may do the work a second time. */
  async #confirmIfRepeat(): Promise<void> {
    const { peer, mayHaveHappened, mayBeReworded, confirmRepeat } = this.#request;
    const open = this.#attempt.view.children.get(this.#id);
    if (open?.taskId || (open && peer.member)) return;
    this.#signal.throwIfAborted();
    const options = { signal: this.#signal, person: this.#attempt.person };
    if (open && (await peer.dropsRepeats(options))) return;
    if (mayBeReworded || (mayHaveHappened && !peer.member)) await confirmRepeat();
    else if (peer.member && (await this.#isForgotten(options))) await confirmRepeat("forgotten");
  }

  async #isForgotten(options: RequestOptions): Promise<boolean> {
    const { peer, key } = this.#request;
    const { effect, childTask } = this.#attempt.recording.earlier.get(key) ?? {};
    if (!effect || !childTask) return false;
    try {
      await peer.get(childTask, options);
      return false;
    } catch (error) {
      if (hasCode(error, "task_not_found")) return true;
      throw error;
    }
  }

  #firstMessage(): Message {
    const { view, writer, recording } = this.#attempt;
    const { peer, parts, options, key } = this.#request;
    const own = view.submission ? callerData(view.submission.message) : {};
    const { depth: depthLimit, timeMs } = view.submission?.limits ?? {};
    const depth = (own.parent?.depth ?? 0) + 1;
    if (depthLimit && depth > depthLimit.max) {
      this.#attempt.exhausted ??= limitReached("depth", depthLimit);
      throw this.#attempt.exhausted;
    }
    const task = view.identity.id;
    const parent = { run: own.parent?.run ?? task, call: this.#id, depth, task, seed: derivedId(seedOf(view), key) };
    const data: CallerData = {
      skill: options.skill,
      attached: options.hints ? { ...options.attached, ...options.hints } : options.attached,
      priority: PRIORITIES[writer.row.priority],
      retryOf: recording.earlier.get(key)?.childTask,
      from: peer.member ? recording.earlier.get(key)?.from : undefined,
      resume: (peer.member && recording.earlier.get(key)?.resumed && true) || undefined,
      // To another team this agent is a client, which is asked for no budget, and so says beforehand what is left.
      ...(peer.member ? { parent, limits: { depth: depthLimit, timeMs } } : { limits: limitsLeft(view, depth) }),
      traceparent: traceparentFor(traceOf(task, own), this.#id),
    };
    const thread = options.conversation === undefined ? [peer.name] : [peer.name, options.conversation];
    const contextId = derivedId(writer.row.owner, view.identity.contextId, view.identity.agent, ...thread);
    return { messageId: this.#id, contextId, role: "ROLE_USER", parts, metadata: { [EXTENSION]: data } };
  }

  /** A peer that shares this task's store is silent while that store is away, and is not to blame for it. */
  async #outlastStore(first: Message): Promise<RemoteTask> {
    for (;;) {
      const storeWasAway = this.#attempt.writer.watchForOutage();
      try {
        return await this.#converse(first);
      } catch (error) {
        const isSilent = this.#request.peer.member && hasCode(error, "store_unavailable", "peer_unreachable");
        if (!isSilent || !(await storeWasAway())) throw error;
      }
    }
  }

  /** After a divergence a member asks under its old ids, and so gets an answer that had not been passed down to it. */
  #questionScope(): string {
    const { submission, recording } = this.#attempt;
    const { peer, key } = this.#request;
    if (!submission.resumes || !peer.member) return this.#id;
    return derivedId(submission.resumes, key, recording.tries.get(key) ?? 0);
  }

  /** Follows the child to its end, carrying its questions to the person and the answers back. */
  async #converse(first: Message): Promise<RemoteTask> {
    const attempt = this.#attempt;
    const { peer, branch } = this.#request;
    const { view } = attempt;
    const options: FollowOptions = {
      signal: this.#signal,
      person: attempt.person,
      groups: attempt.submission.groups,
      onUpdate: this.#onUpdate,
      waiter: { task: view.identity.id, call: this.#id },
      onWarning: (warning) => attempt.tell("warning", warning),
    };
    const { taskId, workedMs = view.workedMs } = view.children.get(this.#id) ?? {};
    const elapsedMs = view.workedMs - workedMs;
    let remote = await peer.follow(taskId ? { taskId } : { message: first }, { ...options, elapsedMs });
    let resumed = taskId !== undefined;
    const scope = this.#questionScope();
    for (let question = remote.question; question; question = remote.question) {
      // A foreign agent may ask again under the same id, which must not get the earlier answer.
      let repeats = 0;
      while (view.questions.has(derivedId(scope, question.id, repeats))) repeats += 1;
      const last = view.questions.get(derivedId(scope, question.id, repeats - 1));
      const id = derivedId(scope, question.id, resumed && (last?.open || last?.answer) ? repeats - 1 : repeats);
      resumed = false;
      this.#child.withdrawQuestions(id);
      const answer = await this.#relayQuestion(remote, { ...question, id }, options);
      if (!answer) {
        remote = await peer.follow({ taskId: remote.id }, options);
        continue;
      }
      branch.waiting = null;
      const metadata = { [EXTENSION]: { question: question.id } satisfies CallerData };
      const ids = { messageId: id, taskId: remote.id, contextId: remote.contextId };
      const message: Message = { ...ids, role: "ROLE_USER", parts: await this.#withBytes(answer.parts), metadata };
      try {
        remote = await peer.follow({ message, answers: question.id }, options);
      } catch (error) {
        // The child may have gone on without the answer, as when its question lost a race.
        if (!hasCode(error, "task_ended", "question_closed", "not_waiting")) throw error;
        remote = await peer.follow({ taskId: remote.id }, options);
      }
    }
    return remote;
  }

  /**
   * Goes on following a member meanwhile, whose other branches may need budget, and whose question may time out.
   * Gives undefined if the child has moved on without an answer.
   */
  async #relayQuestion(remote: RemoteTask, question: Question, options: FollowOptions): Promise<Message | undefined> {
    const { peer, branch } = this.#request;
    const theirs = remote.question?.id;
    const answered = new AbortController();
    const watch = { ...options, signal: AbortSignal.any([this.#signal, answered.signal]) };
    // A child that is down meanwhile fails nothing: it is looked for again with the answer.
    const movedOn = new Promise<void>((resolve) => {
      const until = (task: RemoteTask): boolean => task.id !== "" && task.question?.id !== theirs;
      if (peer.member) peer.follow({ taskId: remote.id }, { ...watch, until }).then(() => resolve(), ignore);
    });
    void movedOn.then(() => answered.signal.aborted || this.#attempt.stopped || this.#child.withdrawQuestions());
    try {
      return await awaitAnswer(this.#attempt, question, { branch, call: this.#id, signal: this.#signal, movedOn });
    } finally {
      answered.abort(null);
    }
  }

  async #leave(): ReturnType<NonNullable<Branch["leave"]>> {
    const { peer, branch } = this.#request;
    const { id: taskId, data } = this.#remote ?? {};
    // A stranger that has asked a question has no news until it gets the answer.
    if (!peer.member && branch.asks) return "will_wake";
    // The edge's timeout runs while the child works, and only a look can end the call then.
    if (!peer.member || !taskId || (peer.timesOut && !branch.asks && !branch.waiting)) return "cannot_wake";
    const metadata = { [EXTENSION]: { leaving: data?.seq ?? 0 } satisfies CallerData };
    const message: Message = { messageId: newId(), taskId, role: "ROLE_USER", parts: [{ text: "" }], metadata };
    try {
      await peer.post(message, { signal: AbortSignal.timeout(LEAVE_TIMEOUT_MS), person: this.#attempt.person });
      return "will_wake";
    } catch (error) {
      return hasCode(error, "not_waiting") ? "has_news" : "cannot_wake";
    }
  }

  async #withBytes(parts: readonly Part[]): Promise<Part[]> {
    const read = async (file: FileRef): Promise<string> =>
      Buffer.from(await this.#attempt.read(file)).toString("base64");
    return Promise.all(
      parts.map(async (part) => (typeof part.raw === "object" ? { ...part, raw: await read(part.raw) } : part)),
    );
  }

  readonly #onUpdate = (remote: RemoteTask, update: StreamResponse): void => {
    const attempt = this.#attempt;
    const { peer, key, branch, stream } = this.#request;
    if (attempt.stopped) return;
    if (remote.id && attempt.view.children.get(this.#id)?.taskId !== remote.id) {
      attempt.append({ type: "child_attached", call: this.#id, key, taskId: remote.id });
    }
    this.#remote = remote;
    this.#child.relay(remote);
    if (remote.id) branch.watcher?.hear(remote);
    if (peer.member && (branch.asks || (branch.waiting ?? null) !== (remote.data.waiting ?? null))) {
      branch.waiting = remote.data.waiting ?? null;
      attempt.pace.review();
    }
    // The first sight of the child after a wake-up is not news of it.
    if (remote.id && peer.mayPark)
      branch.quietSince = branch.quietSince === undefined ? attempt.view.timeline.at(-1)?.at : Date.now();
    if (stream && !("statusUpdate" in update)) relayText(stream, remote, update);
    // A question that was relayed before the task parked may have timed out since.
    if (peer.member && !remote.question) this.#child.withdrawQuestions();
    if (!isEnded(remote.state)) this.#answerRequests(remote);
  };

  #answerRequests(remote: RemoteTask): void {
    const attempt = this.#attempt;
    for (const request of remote.requests.splice(0)) {
      if (this.#deciding.has(request.id)) continue;
      this.#deciding.add(request.id);
      // A failure to deliver needs no handling here: the child is then unreachable, which ends the call.
      decide(attempt, request, this.#id)
        .then((decision) => {
          const ids = { messageId: derivedId(this.#id, request.id), taskId: remote.id, contextId: remote.contextId };
          const metadata = { [EXTENSION]: { decision } satisfies CallerData };
          const message: Message = { ...ids, role: "ROLE_USER", parts: [{ text: "" }], metadata };
          return this.#request.peer.post(message, { signal: this.#signal, person: attempt.person });
        })
        .catch(ignore)
        .finally(() => this.#deciding.delete(request.id));
    }
  }
}

function relayText(stream: TextStream, remote: RemoteTask, update: StreamResponse): void {
  const basis = remote.data.basis ?? undefined;
  const delta = "artifactUpdate" in update ? update.artifactUpdate : undefined;
  const isAnswer = remote.data.agent ? delta?.artifact.artifactId === ANSWER : remote.artifacts.size === 1;
  if (delta?.append && isAnswer) stream.append(textOf(delta.artifact.parts), basis);
  else if (remote.text) stream.set(remote.text, basis);
}

function replyOf({ text, parts, data }: RemoteTask): StoredReply {
  const { basis, sources, verdicts, review, attached } = data;
  const others = parts.filter((part) => part.text === undefined);
  return { parts: [{ text }, ...others], basis: basis ?? undefined, sources, verdicts, review, attached };
}
