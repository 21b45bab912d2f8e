import type { Peer } from "../../core/agent.ts";
import { hasCode, messageOf, TeamError } from "../../core/errors.ts";
import { RemoteTask } from "../../core/remote-task.ts";
import { backoffMs, sleep } from "../../core/waiting.ts";
import type { AgentCard, Message, SendResponse, StreamResponse, WireTask } from "../../core/wire.ts";
import { skillsOf } from "../card.ts";
import type { Connection, ConnectionSettings, FollowOptions, RequestOptions, Start } from "./connection.ts";
import { readText, send } from "./http.ts";
import { type Exchange, JsonRpcTransport } from "./json-rpc-transport.ts";

const MEMBER_RESTART_MS = 60_000;
const FOREIGN_RETRIES = 3;

export function connect(settings: ConnectionSettings): Connection {
  return new PeerConnection(settings);
}

class PeerConnection implements Connection {
  readonly name: string;
  readonly member: boolean;
  readonly mayPark: boolean;
  readonly #settings: ConnectionSettings;
  readonly #transport: JsonRpcTransport;

  constructor(settings: ConnectionSettings) {
    this.name = settings.name;
    this.member = settings.member;
    this.mayPark = settings.timeoutMs === undefined;
    this.#settings = settings;
    this.#transport = new JsonRpcTransport(settings.name, settings.url, settings.tls);
  }

  async describe(signal: AbortSignal): Promise<Omit<Peer, "name">> {
    const { url, tls, verifyCard } = this.#settings;
    const address = `${url.replace(/\/$/, "")}/.well-known/agent-card.json`;
    const card: AgentCard = JSON.parse(
      await readText(await send(address, { method: "GET", headers: {}, signal, tls })),
    );
    await verifyCard?.(card);
    return { description: card.description, skills: skillsOf(card) };
  }

  async follow(start: Start, options: FollowOptions): Promise<RemoteTask> {
    const task = new RemoteTask();
    let taskId = "taskId" in start ? start.taskId : undefined;
    await this.#persist(options, async (exchange, heard) => {
      const apply = (update: StreamResponse): boolean => {
        task.apply(update);
        taskId = task.id;
        heard();
        options.onUpdate?.(task, update);
        return task.settled;
      };
      if (taskId === undefined && "message" in start) {
        const params = { message: start.message, configuration: { historyLength: 0 } };
        await this.#transport.stream("SendStreamingMessage", params, exchange, apply);
      } else {
        await this.#transport.stream("SubscribeToTask", { id: taskId }, exchange, apply).catch(async (error) => {
          if (!hasCode(error, "task_ended", "unsupported_operation")) throw error;
          apply({ task: await this.#transport.call<WireTask>("GetTask", { id: taskId }, exchange) });
        });
      }
      if (!task.settled) throw new Error("the stream ended early");
    });
    return task;
  }

  post(message: Message, options: RequestOptions): Promise<RemoteTask> {
    const params = { message, configuration: { returnImmediately: true, historyLength: 0 } };
    return this.#persist(
      options,
      async (exchange) => new RemoteTask(await this.#transport.call<SendResponse>("SendMessage", params, exchange)),
    );
  }

  get(taskId: string, options: RequestOptions): Promise<RemoteTask> {
    return this.#task("GetTask", taskId, options);
  }

  cancel(taskId: string, options: RequestOptions): Promise<RemoteTask> {
    return this.#task("CancelTask", taskId, options).catch((error: unknown) => {
      if (hasCode(error, "task_not_cancelable")) return this.get(taskId, options);
      throw error;
    });
  }

  #task(method: string, id: string, options: RequestOptions): Promise<RemoteTask> {
    return this.#persist(
      options,
      async (exchange) => new RemoteTask({ task: await this.#transport.call<WireTask>(method, { id }, exchange) }),
    );
  }

  /** Repeats `attempt` while it fails for passing reasons. Hearing from the peer starts the count again. */
  async #persist<T>(
    { signal, person }: RequestOptions,
    attempt: (exchange: Exchange, heard: () => void) => Promise<T>,
  ): Promise<T> {
    const {
      name,
      member,
      timeoutMs,
      headers,
      retries = member && !timeoutMs ? Infinity : FOREIGN_RETRIES,
    } = this.#settings;
    let failures = 0;
    let timeouts = 0;
    let failingSince = 0;
    for (;;) {
      const timeout = timeoutMs === undefined ? undefined : AbortSignal.timeout(timeoutMs);
      try {
        const exchange = {
          headers: await headers(person),
          signal: timeout ? AbortSignal.any([signal, timeout]) : signal,
        };
        return await attempt(exchange, () => {
          failures = 0;
        });
      } catch (error) {
        signal.throwIfAborted();
        if (error instanceof TeamError && !error.transient) throw error;
        if (failures === 0) failingSince = Date.now();
        if (timeout?.aborted) timeouts += 1;
        failures += 1;
        const outlasted = retries === Infinity && Date.now() - failingSince > MEMBER_RESTART_MS;
        if (Math.max(failures, timeouts) > retries || outlasted) {
          throw error instanceof TeamError ? error : unreachable(name, error, timeout?.aborted ? timeoutMs : undefined);
        }
        await sleep(backoffMs(failures, 25, 1000), signal);
      }
    }
  }
}

function unreachable(peer: string, error: unknown, timeoutMs: number | undefined): TeamError {
  if (timeoutMs !== undefined) {
    return new TeamError("peer_timeout", `${peer} did not finish within ${timeoutMs / 1000} s.`, {
      hint: "Raise the edge's timeout or retries.",
      transient: true,
    });
  }
  // Node's message holds the address, which must not travel up the run; its code does not.
  const cause = error instanceof Object && "code" in error ? String(error.code) : messageOf(error);
  return new TeamError("peer_unreachable", `${peer} cannot be reached (${cause}).`, {
    hint: `Check that ${peer} is running.`,
    transient: true,
  });
}
