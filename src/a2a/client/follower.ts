import { hasCode, TeamError } from "../../core/errors.ts";
import { callerData } from "../../core/task/extension.ts";
import { RemoteTask } from "../../core/task/remote-task.ts";
import { isEnded, type Message, type StreamResponse } from "../../core/task/wire.ts";
import type { ConnectionSettings, Delivery, FollowOptions, Start } from "./connection.ts";
import { beganNothing, IdleTimeout, protocolViolation } from "./failures.ts";
import { PollTimer } from "./poll-timer.ts";
import type { Attempt } from "./retries.ts";
import { type Capabilities, isStreaming, type Link, type Operation } from "./transport.ts";
import { watchedStream } from "./watched-stream.ts";

/** How long a foreign task may go on showing the question that was just answered, before it counts as asked again. */
const STALE_QUESTION_MS = 5000;
const NOT_OFFERED = ["unsupported_operation", "method_not_found"];

/** Takes one message or task to its end or its next question, in one of the four deliveries. It outlives attempts. */
export class Follower {
  /** The peer may have been given the work, whether or not it has said so. */
  mayHaveStarted: boolean;
  readonly #task = new RemoteTask();
  readonly #link: Link;
  readonly #settings: ConnectionSettings;
  readonly #options: FollowOptions;
  readonly #pollTimer = new PollTimer();
  /** Until the peer acknowledges it. */
  #message: Message | undefined;
  #taskId: string | undefined;
  #delivery: Delivery | undefined;
  /** The question that the message answers, for as long as the task has not been seen to move on. */
  #answered: { id: string; staleUntil: number } | undefined;
  #lastSnapshot = "";
  /** The task was put together from a stream that may have left something out. */
  #partial = false;

  constructor(link: Link, settings: ConnectionSettings, start: Start, options: FollowOptions) {
    this.#link = link;
    this.#settings = settings;
    this.#options = options;
    this.mayHaveStarted = "taskId" in start || !!start.message.taskId;
    if ("taskId" in start) this.#taskId = start.taskId;
    else {
      this.#message = start.message;
      this.#taskId = start.message.taskId;
      if (start.answers && !settings.member) this.#answered = { id: start.answers, staleUntil: Infinity };
    }
  }

  async attempt(attempt: Attempt): Promise<RemoteTask> {
    const capabilities = await this.#link.capabilities(attempt.exchange);
    this.#delivery ??= this.#choose(capabilities);
    const { inbox } = this.#settings;
    const { waiter } = this.#options;
    const stop =
      this.#delivery === "push" && waiter ? inbox?.listen(waiter, () => this.#pollTimer.notice()) : undefined;
    try {
      if (this.#message) await this.#deliver(this.#message, attempt, capabilities);
      else if (!this.#done) await this.#look(attempt);
      while (!this.#done) {
        if (attempt.overdue) throw new Error("the time is up");
        await this.#pollTimer.pause(this.#delivery === "push", attempt.exchange.signal);
        await this.#look(attempt);
      }
      await this.#complete(attempt);
      return this.#task;
    } finally {
      stop?.();
    }
  }

  get #done(): boolean {
    const answered = this.#answered;
    const { until = (task: RemoteTask): boolean => task.settled } = this.#options;
    const hasArrived = isEnded(this.#task.state) || until(this.#task);
    return hasArrived && !(answered && Date.now() < answered.staleUntil);
  }

  /** Without a stream, polling is best: it learns the task's id at once, so the task can be canceled and found again. */
  #choose({ streaming, push }: Capabilities): Delivery {
    const { name, delivery = streaming ? "stream" : "poll" } = this.#settings;
    if ((delivery !== "stream" || streaming) && (delivery !== "push" || push)) return delivery;
    throw new TeamError("delivery_unsupported", `${name}'s card does not offer delivery by ${delivery}.`, {
      hint: "Leave `delivery` out of the edge, or set it to wait or poll.",
    });
  }

  /** A message that may have arrived is sent again only to a peer that drops repeats. */
  async #deliver(message: Message, attempt: Attempt, { dropsRepeats }: Capabilities): Promise<void> {
    try {
      await this.#send(message, attempt);
      this.mayHaveStarted = true;
    } catch (error) {
      const refused = this.#message && (attempt.exchange.turnedAway || beganNothing(this.#settings.name, error));
      this.mayHaveStarted ||= !refused;
      if (refused || dropsRepeats) throw error;
      // The task shows what became of an answer. One that was lost leaves its question open, to be asked again.
      if (this.#message && this.#answered) this.#answered.staleUntil = Date.now() + STALE_QUESTION_MS;
      this.#message = undefined;
      attempt.last = !this.#taskId;
      throw error;
    }
  }

  async #send(message: Message, attempt: Attempt): Promise<void> {
    const { name, member, inbox, delivery: chosen } = this.#settings;
    const { waiter } = this.#options;
    const delivery = this.#delivery;
    const configuration = {
      historyLength: member ? 0 : undefined,
      returnImmediately: delivery === "poll" || delivery === "push" || undefined,
      taskPushNotificationConfig: delivery === "push" && waiter ? inbox?.webhook(waiter) : undefined,
    };
    const method = delivery === "stream" ? "SendStreamingMessage" : "SendMessage";
    attempt.exchange.traceparent = callerData(message).traceparent;
    try {
      await this.#request({ method, params: { message, configuration } }, attempt);
    } catch (error) {
      // A blocking request has no heartbeat, so a member's silence may be work or a freeze. Polling tells which.
      const outwaited = delivery === "wait" && error instanceof IdleTimeout;
      const misadvertised = delivery === "stream" && !chosen && !member && hasCode(error, ...NOT_OFFERED);
      const unpushed = delivery === "push" && hasCode(error, "address_not_allowed");
      if (!this.#message || !(outwaited || misadvertised || unpushed)) throw error;
      if (unpushed) {
        this.#options.onWarning?.({
          en: `${name} will not push to a private address, so it is polled instead.`,
          ko: `${name} 에이전트가 사설 주소로는 알림을 보내지 않아, 대신 주기적으로 확인합니다.`,
        });
      }
      this.#delivery = "poll";
      return this.#send(message, attempt);
    }
    if (this.#message) throw new Error("its stream ended before it said anything");
    if (!this.#taskId && !this.#task.settled) throw protocolViolation(name, "began a task and gave it no id");
    if (delivery === "wait") this.#answered = undefined;
  }

  async #look(attempt: Attempt): Promise<void> {
    const streams = this.#delivery === "stream" && !attempt.overdue && !this.#answered;
    // Only our own streams are sure to begin with the task as it stands.
    if (!streams || !this.#settings.member) await this.#get(attempt);
    if (!streams || (this.#task.settled && !this.#settings.member)) return;
    try {
      await this.#request({ method: "SubscribeToTask", params: { id: this.#taskId ?? "" } }, attempt);
    } catch (error) {
      if (!(error instanceof TeamError) || error.transient || hasCode(error, "peer_answer_too_large")) throw error;
      // Peers refuse a task that has ended in many ways, and some cannot re-attach a stream at all.
      this.#delivery = "poll";
      await this.#get(attempt);
    }
  }

  async #get(attempt: Attempt): Promise<void> {
    const params = { id: this.#taskId ?? "", historyLength: this.#settings.member ? 0 : undefined };
    try {
      await this.#request({ method: "GetTask", params }, attempt);
    } catch (error) {
      if (!hasCode(error, "task_not_found")) throw error;
      throw new TeamError("peer_lost_task", `${this.#settings.name} no longer knows the task that it accepted.`, {
        hint: "It may have restarted without keeping its tasks. Send the request again.",
      });
    }
  }

  /** Gets what a foreign stream left out: chunks sent while we were away, or an answer that is only in the stored task. */
  async #complete(attempt: Attempt): Promise<void> {
    const task = this.#task;
    if (this.#settings.member || !this.#taskId || task.state !== "completed") return;
    if (this.#partial) await this.#get(attempt);
    else if (task.parts.length === 0 && this.#delivery === "stream") {
      await this.#get(attempt).catch((error: unknown) => {
        if (!hasCode(error, "peer_lost_task", ...NOT_OFFERED)) throw error;
      });
    }
  }

  async #request(operation: Operation, { exchange, heard }: Attempt): Promise<void> {
    const streaming = isStreaming(operation);
    const { member } = this.#settings;
    let first = true;
    let aside: StreamResponse | undefined;
    const onUpdate = (update: StreamResponse): boolean => {
      heard();
      if (this.#message && this.#answered) this.#answered.staleUntil = Date.now() + STALE_QUESTION_MS;
      this.#message = undefined;
      if (first) this.#partial = operation.method === "SubscribeToTask";
      if ("task" in update) this.#partial = false;
      // A message amid a task's updates is its answer only if nothing follows.
      aside = streaming && !first && "message" in update ? update : undefined;
      first = false;
      if (!aside) this.#apply(update);
      return this.#done;
    };
    // A slow foreign peer that is sent a message again may do the work twice.
    exchange.mayIdle = !member && operation.method !== "GetTask";
    if (member || !streaming) await this.#link.request(operation, exchange, onUpdate);
    else
      await watchedStream(this.#link, operation, exchange, () => (this.#message ? undefined : this.#taskId), onUpdate);
    if (aside) this.#apply(aside);
  }

  #apply(update: StreamResponse): void {
    const task = this.#task;
    const id = taskIdOf(update);
    if (id && this.#taskId && id !== this.#taskId)
      throw protocolViolation(this.#settings.name, "answered about another task");
    this.#taskId ||= id;
    // A poll that finds nothing new is not news, so the caller's task can park.
    const snapshot = "task" in update && this.#delivery !== "stream" ? JSON.stringify(update) : "";
    if (snapshot && snapshot === this.#lastSnapshot) return;
    this.#lastSnapshot = snapshot;
    if (this.#delivery !== "stream") this.#pollTimer.changed();
    task.apply(update);
    if (this.#answered && ("statusUpdate" in update || task.question?.id !== this.#answered.id)) {
      this.#answered = undefined;
    }
    this.#options.onUpdate?.(task, update);
  }
}

function taskIdOf(update: StreamResponse): string | undefined {
  if ("task" in update) return update.task.id;
  if ("message" in update) return undefined;
  return ("statusUpdate" in update ? update.statusUpdate : update.artifactUpdate).taskId;
}
