import { type ErrorInfo, errorInfo, hasCode, TeamError, messageOf as textOfError } from "../core/errors.ts";
import type { Limits, TimelineEntry } from "../core/task/extension.ts";
import { RemoteTask } from "../core/task/remote-task.ts";
import { type RunResult, resultOf } from "../core/task/result.ts";
import {
  isEnded,
  type Message,
  type Part,
  type SendResponse,
  type StreamResponse,
  type WireTask,
} from "../core/task/wire.ts";
import { messageOf, newMessageId, type RunInput, type SendOptions } from "./message.ts";
import { call, type Endpoint, subscribe } from "./rpc.ts";

export interface RunState {
  /** What `ask --json` prints, kept up to date. Null until there is a run. */
  result: RunResult | null;
  /** What every agent of the run did, oldest first. */
  timeline: readonly TimelineEntry[];
  /** The request, and each question that was answered with its answer. */
  history: readonly Message[];
  /** The answer as A2A parts, which hold the files' contents. */
  parts: readonly Part[];
  limits: Limits;
  /** What counted against the time limit, up to the moment `at`. */
  worked: { ms: number; at: number };
  /** The SHA-256 of each file of the answer. */
  digests: readonly string[];
  /** A message or a cancel is on its way. */
  sending: boolean;
  /** The agent cannot be reached just now. The run goes on, and is caught up with. */
  reconnecting: boolean;
  /** Why the last action failed. A run's own failure is `result.error`. */
  error: ErrorInfo | null;
}

const EMPTY: RunState = {
  result: null,
  timeline: [],
  history: [],
  parts: [],
  limits: {},
  worked: { ms: 0, at: 0 },
  digests: [],
  sending: false,
  reconnecting: false,
  error: null,
};

/** Updates that arrive within this time make one render. */
const RENDER_MS = 50;
const MAX_PAUSE_MS = 3000;
/** A connection can die without closing, so one that is silent for this long is opened again. */
const SILENCE_MS = 60_000;
const SEND_ATTEMPTS = 7;

function pause(failures: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, Math.min(100 * 2 ** failures, MAX_PAUSE_MS)));
}

function isTransient(error: unknown): boolean {
  return error instanceof TeamError && error.transient;
}

function infoOf(error: unknown): ErrorInfo {
  return error instanceof TeamError ? errorInfo(error) : { code: "client_error", message: textOfError(error) };
}

/** Shows one run at a time. Each connection starts from a whole snapshot, so nothing is lost or doubled. */
export class Session {
  readonly #endpoint: Endpoint;
  readonly #listeners = new Set<() => void>();
  #state = EMPTY;
  #run: string | undefined;
  #task = new RemoteTask();
  #following = new AbortController();
  #render: ReturnType<typeof setTimeout> | undefined;

  constructor(endpoint: Endpoint) {
    this.#endpoint = endpoint;
  }

  readonly getState = (): RunState => this.#state;

  /** The run is followed only while something listens. */
  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    void this.#follow();
    return () => {
      this.#listeners.delete(listener);
      if (this.#listeners.size === 0) this.#following.abort();
    };
  };

  readonly open = (run: string | undefined): void => {
    if (run === this.#run) return;
    this.#run = run;
    this.#task = new RemoteTask();
    this.#set(EMPTY);
    void this.#follow();
  };

  readonly send = (input: RunInput, options: SendOptions = {}): Promise<RunResult | null> => {
    const { conversation = this.#task.contextId, messageId = newMessageId(), skill } = options;
    return this.#deliver(messageOf(input, { messageId, contextId: conversation || undefined }, { skill }));
  };

  readonly answer = (input: RunInput | boolean): Promise<RunResult | null> => {
    const { id: taskId, contextId, question } = this.#task;
    const said = typeof input === "boolean" ? (input ? "yes" : "no") : input;
    if (question) {
      return this.#deliver(
        messageOf(said, { messageId: newMessageId(), taskId, contextId }, { question: question.id }),
      );
    }
    this.#set({ error: { code: "not_waiting", message: "No question is waiting.", hint: "Use `send` instead." } });
    return Promise.resolve(null);
  };

  readonly cancel = async (): Promise<RunResult | null> => {
    const id = this.#run;
    if (!id || isEnded(this.#task.state)) return this.#state.result;
    return this.#act(async () => ({ task: await call<WireTask>(this.#endpoint, "CancelTask", { id }) }));
  };

  #deliver(message: Promise<Message>): Promise<RunResult | null> {
    const configuration = { returnImmediately: true };
    return this.#act(async () => call(this.#endpoint, "SendMessage", { message: await message, configuration }));
  }

  /** Repeats a request whose fate is unknown. That is safe, since a message keeps its id. */
  async #act(request: () => Promise<SendResponse>): Promise<RunResult | null> {
    const shown = this.#run;
    this.#set({ sending: true, error: null });
    for (let attempt = 1; ; attempt += 1) {
      try {
        const task = new RemoteTask(await request());
        if (this.#run !== shown) return resultOf(task);
        this.#task = task;
        this.#run = task.id || undefined;
        this.#set({ ...this.#view(), sending: false, reconnecting: false });
        void this.#follow();
        return this.#state.result;
      } catch (error) {
        if (!isTransient(error) || attempt === SEND_ATTEMPTS) {
          if (this.#run === shown) this.#set({ sending: false, error: infoOf(error) });
          return null;
        }
        await pause(attempt);
      }
    }
  }

  /** Also while the run waits for a person, who may answer from somewhere else. */
  async #follow(): Promise<void> {
    this.#following.abort();
    this.#following = new AbortController();
    const { signal } = this.#following;
    const id = this.#run;
    if (!id || this.#listeners.size === 0) return;
    for (let tries = 0; !signal.aborted && !isEnded(this.#task.state); tries += 1) {
      const since = Date.now();
      try {
        await this.#listen(id, signal);
      } catch (error) {
        if (signal.aborted) return;
        if (!isTransient(error) && !hasCode(error, "rate_limited"))
          return this.#set({ reconnecting: false, error: infoOf(error) });
        this.#set({ reconnecting: true });
      }
      if (Date.now() - since > MAX_PAUSE_MS) tries = 0;
      await pause(tries);
    }
  }

  async #listen(id: string, signal: AbortSignal): Promise<void> {
    const silence = new AbortController();
    let timer = setTimeout(() => silence.abort(), SILENCE_MS);
    const apply = (update: StreamResponse): void => {
      if (signal.aborted) return;
      clearTimeout(timer);
      timer = setTimeout(() => silence.abort(), SILENCE_MS);
      this.#task.apply(update);
      this.#render ??= setTimeout(() => {
        this.#render = undefined;
        if (this.#task.id) this.#set(this.#view());
      }, RENDER_MS);
      if (this.#state.reconnecting) this.#set({ reconnecting: false });
    };
    const either = AbortSignal.any([signal, silence.signal]);
    try {
      await subscribe(this.#endpoint, id, either, apply);
    } catch (error) {
      if (silence.signal.aborted) return;
      if (!hasCode(error, "unsupported_operation")) throw error;
      // The task has ended, or the agent does not stream.
      apply({ task: await call<WireTask>(this.#endpoint, "GetTask", { id }, either) });
    } finally {
      clearTimeout(timer);
    }
  }

  #view(): Partial<RunState> {
    const { timeline, history, parts, data } = this.#task;
    const { limits = {}, digests = EMPTY.digests, createdAt = "", durationMs = 0, workedMs = 0 } = data;
    const worked = { ms: workedMs, at: Date.parse(createdAt) + durationMs || 0 };
    return { result: resultOf(this.#task), timeline: [...timeline], history, parts, limits, worked, digests };
  }

  #set(change: Partial<RunState>): void {
    this.#state = { ...this.#state, ...change };
    for (const listener of this.#listeners) listener();
  }
}
