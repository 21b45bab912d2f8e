import type { ServerTls } from "../../access/tls.ts";
import { jsonLogger, type Logger, redactor } from "../../core/redaction/logger.ts";
import { abortable, backoffMs, ignore, sleep } from "../../core/waiting.ts";
import type { RestartReason, Restarts } from "../../server/operator-routes.ts";
import type { Terms } from "../agent/start-agent.ts";
import type { Share } from "../slices.ts";
import { Child, type ChildOptions } from "./child.ts";
import type { Taker } from "./port.ts";
import { LINGER_MS } from "./process-life.ts";
import type { Protocol } from "./process-messages.ts";
import type { Connection } from "./sockets.ts";

/** A process that lived this long is taken to have been healthy, and restarts at once. */
const HEALTHY_MS = 10_000;
const KILL_GRACE_MS = 5000;
const PING_MS = 1000;
/** A healthy process is silent for this long while SQLite waits for a lock. */
const LOCK_WAIT_MS = 10_000;

export interface SupervisorOptions extends Pick<ChildOptions, "writeLog" | "onConnection"> {
  tls: ServerTls | undefined;
  resume: boolean;
  /** One record for all of the agent's replicas. */
  restarts: Restarts;
  /** Told when `state` has changed. */
  onState(): void;
  /** Told when a process that follows a crashed one has loaded its code. */
  onRestart(): void;
}

/** Keeps one process of an agent running, and answering. */
export class Supervisor implements Taker {
  state: Taker["state"] = "starting";
  readonly share: Share;
  readonly #options: SupervisorOptions & ChildOptions;
  /** Aborts once its process is not to be started again. */
  readonly #retired = new AbortController();
  #child: Child;

  constructor(share: Share, options: SupervisorOptions) {
    const { name, secrets, logPlace } = share.slice;
    this.share = share;
    this.#options = { ...options, redact: redactor(secrets), logPlace };
    this.#child = new Child(name, this.#options);
  }

  get exited(): Promise<unknown> {
    return this.#child.exited;
  }

  /** Has the process load the agent's code and open its store. It takes no work yet. */
  async prepare(): Promise<void> {
    const { tls, resume, restarts } = this.#options;
    await this.#child.started;
    await this.#child.order({ type: "prepare", share: this.share, tls, resume, restarts });
  }

  async begin(takesOver: boolean): Promise<void> {
    await this.#child.order({ type: "begin", takesOver });
    this.#become("ready");
    void this.#keepAlive();
  }

  async take(connection: Connection, protocol: Protocol): Promise<void> {
    await this.#child.give(connection, { type: "connection", protocol });
    // The port offers the next one at once, which must not go to a process that has ended.
    if (this.#child.hasEnded && this.state === "ready") this.state = "starting";
  }

  /** Resolves once the process keeps to these terms. One that cannot be told so is killed. */
  async retire(terms: Terms): Promise<void> {
    this.#retired.abort();
    const told = this.state === "ready" ? this.#child.order({ type: "retire", terms }) : Promise.reject();
    await abortable(told, AbortSignal.timeout(this.#silenceMs)).catch(() => this.#child.process.kill("SIGKILL"));
  }

  /** May be called again, to hasten it. */
  async stop(drainMs: number, finishMs: number, isReplaced = false): Promise<void> {
    this.#retired.abort();
    const child = this.#child;
    const kill = setTimeout(
      () => child.process.kill("SIGKILL"),
      drainMs + (isReplaced ? LINGER_MS : 0) + KILL_GRACE_MS,
    );
    child.tell({ type: "stop", drain: [drainMs, finishMs], isReplaced });
    await child.exited;
    clearTimeout(kill);
  }

  get #silenceMs(): number {
    return this.share.slice.shared.lease + LOCK_WAIT_MS;
  }

  #become(state: Taker["state"]): void {
    this.state = state;
    this.#options.onState();
  }

  async #keepAlive(): Promise<void> {
    const { signal } = this.#retired;
    for (let failures = 0; ; failures += 1) {
      const since = Date.now();
      const { pid } = this.#child.process;
      const reason = await this.#watch();
      if (this.state === "ready") this.#become("starting");
      if (reason === "unresponsive") {
        const silence = `has not answered for ${Math.ceil(this.#silenceMs / 1000)} s`;
        const hint = "It is frozen, or its code blocks the event loop. If it is meant to block so long, raise `lease`.";
        this.#log("warn", `The agent's process ${silence}, so it is killed and started again.`, { pid, hint });
        this.#child.process.kill("SIGKILL");
      }
      const cause = await this.#child.exited;
      if (reason === "ended") this.#log("warn", "The agent's process ended, and is started again.", { pid, cause });
      if (Date.now() - since > HEALTHY_MS) failures = 0;
      await sleep(backoffMs(failures, 50, 3000), signal).catch(ignore);
      if (signal.aborted) return this.#become("failed");
      await this.#restart(reason);
    }
  }

  async #restart(reason: RestartReason): Promise<void> {
    const { restarts, onRestart } = this.#options;
    try {
      this.#child = new Child(this.share.slice.name, this.#options);
      restarts.count += 1;
      restarts.last = { reason, at: new Date().toISOString() };
      await this.prepare();
      onRestart();
      await this.#child.order({ type: "begin" });
      this.#become("ready");
    } catch (error) {
      const hint = "It loads the code that is on the disk now, and is tried again every few seconds.";
      this.#log("error", "The agent could not be started again.", { error, hint });
      this.#child.process.kill("SIGKILL");
      this.#become("failed");
    }
  }

  /** Says nothing of a process that is meant to end. */
  #log(...entry: Parameters<Logger>): void {
    const { redact, writeLog } = this.#options;
    if (!this.#retired.signal.aborted) jsonLogger(this.share.slice.name, redact, writeLog)(...entry);
  }

  /**
   * Resolves when the process has ended or has stopped answering. It is watched only once it has started, since a
   * migration takes as long as it takes. Pings are counted and no clock is read, so the time for which this process
   * was itself suspended or starved is not held against the other.
   */
  async #watch(): Promise<RestartReason> {
    const child = this.#child;
    let unanswered = 0;
    let timer: NodeJS.Timeout | undefined;
    child.process.on("message", () => {
      unanswered = 0;
    });
    const silent = new Promise<RestartReason>((resolve) => {
      timer = setInterval(() => {
        if (unanswered * PING_MS >= this.#silenceMs) return resolve("unresponsive");
        unanswered += 1;
        child.tell({ type: "ping", restarts: this.#options.restarts });
      }, PING_MS);
    });
    return Promise.race([silent, child.exited.then(() => "ended" as const)]).finally(() => clearInterval(timer));
  }
}
