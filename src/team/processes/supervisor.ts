import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { TeamError } from "../../core/errors.ts";
import { packagePath } from "../../core/modules/installation.ts";
import { isLogLine, jsonLogger, type Redact, redactor } from "../../core/redaction/logger.ts";
import { backoffMs, ignore, sleep } from "../../core/waiting.ts";
import type { Address } from "../../server/http/listen.ts";
import type { RestartReason, Restarts } from "../../server/operator-routes.ts";
import type { StartOptions } from "../agent/start-agent.ts";
import type { Share } from "../slices.ts";
import type { Host } from "./host.ts";
import type { Order, Report } from "./process-messages.ts";

/** What any program needs to run, and no secret. An agent gets more only through its `env` list. */
const INHERITED =
  /^(PATH|PATHEXT|HOME|USER|USERPROFILE|(LOCAL)?APPDATA|SYSTEMROOT|COMSPEC|TMPDIR|TEMP|TMP|TZ|LANG|LC_\w+|XDG_\w+|JAVA_HOME|NODE_(OPTIONS|ENV|EXTRA_CA_CERTS)|SSL_CERT_(FILE|DIR)|(HTTPS?|NO)_PROXY|HF_(HOME|ENDPOINT|HUB_(?!.*TOKEN)\w+))$/i;
/** A process that lived this long is taken to have been healthy, and restarts at once. */
const HEALTHY_MS = 10_000;
const KILL_GRACE_MS = 5000;
const PING_MS = 1000;
/** A healthy process is silent for this long while SQLite waits for a lock. */
const LOCK_WAIT_MS = 10_000;

export function inheritedVariables(): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED.test(name)));
}

export type SupervisorOptions = Pick<StartOptions, "resume" | "writeLog" | "restarts"> & { logPlace: string };

/** Starts one agent's process, with these variables and no others. */
export type Launch = (name: string, env: NodeJS.ProcessEnv) => ChildProcess;

export const launchAlone: Launch = (name, env) =>
  fork(packagePath("dist/agent-process.js"), [name], { env, execArgv: [], silent: true });

export async function hostInChild(
  name: string,
  address: Address,
  options: SupervisorOptions,
  launch: Launch = launchAlone,
): Promise<Host> {
  const host = new Supervisor(name, address, options, launch);
  try {
    await host.spawn();
    return host;
  } catch (error) {
    await host.stop(0);
    throw error;
  }
}

/** Keeps one agent's process running, and answering, on one port. */
class Supervisor implements Host {
  port: number;
  readonly #restarts: Restarts;
  readonly #name: string;
  readonly #address: Address;
  readonly #options: SupervisorOptions;
  readonly #launch: Launch;
  readonly #stopping = new AbortController();
  #child: ChildProcess | undefined;
  #exited: Promise<unknown> = Promise.resolve();
  #redact: Redact = redactor([]);

  constructor(name: string, address: Address, options: SupervisorOptions, launch: Launch) {
    this.port = address.port;
    this.#restarts = options.restarts ?? { count: 0 };
    this.#name = name;
    this.#address = address;
    this.#options = options;
    this.#launch = launch;
  }

  async spawn(): Promise<void> {
    const env = inheritedVariables();
    const child = this.#launch(this.#name, env);
    this.#child = child;
    this.#exited = once(child, "exit").catch(ignore);
    for (const input of [child.stdout, child.stderr]) {
      if (input) createInterface({ input }).on("line", (line) => this.#log(line));
    }
    await this.#report();
    // A stop that was ordered before the process could hear it is lost.
    if (this.#stopping.signal.aborted) child.kill("SIGKILL");
    const address = { ...this.#address, port: this.port };
    this.port = await this.#order({ type: "listen", name: this.#name, address, resume: this.#options.resume });
  }

  async start(share: Share): Promise<void> {
    this.#redact = redactor(share.slice.secrets);
    await this.#order({ type: "start", share, restarts: this.#restarts });
    void this.#keepAlive(share);
  }

  async stop(drainMs: number): Promise<void> {
    this.#stopping.abort();
    const kill = setTimeout(() => this.#child?.kill("SIGKILL"), drainMs + KILL_GRACE_MS);
    this.#child?.send({ type: "stop", drainMs } satisfies Order, ignore);
    await this.#exited;
    clearTimeout(kill);
  }

  async #keepAlive(share: Share): Promise<void> {
    const logger = jsonLogger(this.#name, this.#redact, this.#options.writeLog);
    const { signal } = this.#stopping;
    const timeoutMs = share.slice.shared.lease + LOCK_WAIT_MS;
    for (let failures = 0; ; failures += 1) {
      const since = Date.now();
      const pid = this.#child?.pid;
      const reason = await this.#watch(timeoutMs);
      if (reason === "unresponsive" && !signal.aborted) {
        const silence = `has not answered for ${Math.ceil(timeoutMs / 1000)} s`;
        const hint = "It is frozen, or its code blocks the event loop. If it is meant to block so long, raise `lease`.";
        logger("warn", `The agent's process ${silence}, so it is killed and started again.`, { pid, hint });
        this.#child?.kill("SIGKILL");
      }
      const cause = await this.#exited;
      if (Date.now() - since > HEALTHY_MS) failures = 0;
      if (reason === "ended" && !signal.aborted) {
        logger("warn", "The agent's process ended, and is started again.", { pid, cause });
      }
      await sleep(backoffMs(failures, 50, 3000), signal).catch(ignore);
      if (signal.aborted) return;
      try {
        await this.spawn();
        this.#restarts.count += 1;
        this.#restarts.last = { reason, at: new Date().toISOString() };
        await this.#order({ type: "start", share, restarts: this.#restarts });
      } catch (error) {
        if (!signal.aborted) logger("error", "The agent could not be started again.", { error });
        this.#child?.kill("SIGKILL");
      }
    }
  }

  /**
   * Resolves when the process has ended or has stopped answering. It is watched only once it has started, since a
   * migration takes as long as it takes. Pings are counted and no clock is read, so the time for which this process
   * was itself suspended or starved is not held against the other.
   */
  async #watch(timeoutMs: number): Promise<RestartReason> {
    const child = this.#child;
    let unanswered = 0;
    let timer: NodeJS.Timeout | undefined;
    child?.on("message", () => {
      unanswered = 0;
    });
    const silent = new Promise<RestartReason>((resolve) => {
      timer = setInterval(() => {
        if (unanswered * PING_MS >= timeoutMs) return resolve("unresponsive");
        unanswered += 1;
        child?.send({ type: "ping", restarts: this.#restarts } satisfies Order, ignore);
      }, PING_MS);
    });
    return Promise.race([silent, this.#exited.then(() => "ended" as const)]).finally(() => clearInterval(timer));
  }

  #log(line: string): void {
    this.#options.writeLog(`${isLogLine(line) ? line : this.#redact(line)}\n`);
  }

  /** Resolves with the port once the process has carried the order out. */
  #order(order: Order): Promise<number> {
    this.#child?.send(order, ignore);
    return this.#report();
  }

  async #report(): Promise<number> {
    const child = this.#child;
    const reported = child && once(child, "message").then(([report]) => report as Report);
    const report = await Promise.race([reported, this.#exited.then(ignore)]);
    if (report?.type === "done") return report.port;
    if (report?.type === "failed") throw TeamError.from(this.#redact(report.error));
    throw new TeamError("agent_start_failed", `${this.#name}'s process ended while it was starting.`, {
      hint: `The cause is in ${this.#options.logPlace}.`,
    });
  }
}
