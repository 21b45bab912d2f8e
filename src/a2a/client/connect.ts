import type { Peer } from "../../core/agent/agent.ts";
import { hasCode, TeamError } from "../../core/errors.ts";
import { RemoteTask } from "../../core/task/remote-task.ts";
import type { Message } from "../../core/task/wire.ts";
import { abortable } from "../../core/waiting.ts";
import type { Connection, ConnectionSettings, FollowOptions, RequestOptions, Start } from "./connection.ts";
import { inDoubt, unreachable } from "./failures.ts";
import { Follower } from "./follower.ts";
import { memberLink } from "./member-link.ts";
import { SILENCE_MS, withTimeoutAndRetries } from "./retries.ts";
import type { Link, Operation } from "./transport.ts";

export function connect(settings: ConnectionSettings): Connection {
  return new PeerConnection(settings);
}

class PeerConnection implements Connection {
  readonly name: string;
  readonly member: boolean;
  readonly mayPark: boolean;
  readonly timesOut: boolean;
  readonly #settings: ConnectionSettings;
  #opened: Promise<Link> | undefined;

  constructor(settings: ConnectionSettings) {
    this.name = settings.name;
    this.member = settings.member;
    // Parking closes the stream, which some servers take for a cancel.
    this.mayPark = settings.member || (settings.delivery ?? "stream") !== "stream";
    this.timesOut = !!settings.timeoutMs;
    this.#settings = settings;
  }

  async describe(signal: AbortSignal): Promise<Omit<Peer, "name">> {
    try {
      const credentials = await abortable(this.#settings.headers(""), signal);
      return await (await this.#link()).describe({ credentials, signal, silenceMs: SILENCE_MS });
    } catch (error) {
      throw error instanceof TeamError ? error : unreachable(this.name, error);
    }
  }

  async follow(start: Start, options: FollowOptions): Promise<RemoteTask> {
    const follower = new Follower(await this.#link(), this.#settings, start, options);
    return withTimeoutAndRetries(this.#settings, options, (attempt) => follower.attempt(attempt)).catch(
      (error: unknown) => {
        const isKnown = this.member || !follower.mayHaveStarted || options.signal.aborted;
        throw isKnown || !(error instanceof TeamError) ? error : inDoubt(this.name, error);
      },
    );
  }

  async dropsRepeats(options: RequestOptions): Promise<boolean> {
    const link = await this.#link();
    const capabilities = withTimeoutAndRetries(this.#settings, options, async ({ exchange }) =>
      link.capabilities(exchange),
    );
    return capabilities.then(
      ({ dropsRepeats }) => dropsRepeats,
      () => false,
    );
  }

  post(message: Message, options: RequestOptions): Promise<RemoteTask> {
    const params = { message, configuration: { returnImmediately: true, historyLength: 0 } };
    return this.#once({ method: "SendMessage", params }, options);
  }

  get(id: string, options: RequestOptions): Promise<RemoteTask> {
    return this.#once({ method: "GetTask", params: { id } }, options);
  }

  cancel(id: string, options: RequestOptions): Promise<RemoteTask> {
    return this.#once({ method: "CancelTask", params: { id } }, options).catch((error: unknown) => {
      if (hasCode(error, "task_not_cancelable", "task_ended", "unsupported_operation")) return this.get(id, options);
      throw error;
    });
  }

  /** Discovery, the old versions and the other transports load only in an agent that has a foreign peer. */
  #link(): Promise<Link> {
    const settings = this.#settings;
    this.#opened ??= settings.member
      ? Promise.resolve(memberLink(settings))
      : import("./foreign/link.ts").then(({ ForeignLink }) => new ForeignLink(settings));
    return this.#opened;
  }

  async #once(operation: Operation, options: RequestOptions): Promise<RemoteTask> {
    const link = await this.#link();
    return withTimeoutAndRetries(this.#settings, options, async ({ exchange }) => {
      let task: RemoteTask | undefined;
      await link.request(operation, exchange, (update) => {
        task = new RemoteTask(update);
        return true;
      });
      if (!task) throw new Error("its answer was empty");
      return task;
    });
  }
}
