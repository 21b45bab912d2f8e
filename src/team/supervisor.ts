import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { TeamError } from "../core/errors.ts";
import { packagePath } from "../core/installation.ts";
import { jsonLogger, type Redact, redactor } from "../core/logger.ts";
import { backoffMs, ignore, sleep } from "../core/waiting.ts";
import type { Address } from "../server/listen.ts";
import type { Host } from "./host.ts";
import type { Order, Report } from "./process-messages.ts";
import type { Share } from "./slices.ts";
import type { StartOptions } from "./start-agent.ts";

/** What any program needs to run, and no secret. An agent gets more only through its `env` list. */
const INHERITED =
  /^(PATH|PATHEXT|HOME|USER|USERPROFILE|(LOCAL)?APPDATA|SYSTEMROOT|COMSPEC|TMPDIR|TEMP|TMP|TZ|LANG|LC_\w+|XDG_\w+|JAVA_HOME|NODE_(OPTIONS|ENV|EXTRA_CA_CERTS)|SSL_CERT_(FILE|DIR)|HF_(HOME|ENDPOINT|HUB_(?!.*TOKEN)\w+))$/i;
/** A process that lived this long is taken to have been healthy, and restarts at once. */
const HEALTHY_MS = 10_000;
const KILL_GRACE_MS = 5000;

export type SupervisorOptions = Pick<StartOptions, "resume" | "writeLog"> & { logPlace: string };

/** Starts one agent's process, with these variables and no others. */
export type Launch = (name: string, env: NodeJS.ProcessEnv) => ChildProcess;

const launchAlone: Launch = (name, env) =>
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

/** Keeps one agent's process running on one port. */
class Supervisor implements Host {
  port: number;
  restarts = 0;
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
    this.#name = name;
    this.#address = address;
    this.#options = options;
    this.#launch = launch;
  }

  async spawn(): Promise<void> {
    const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED.test(name)));
    const child = this.#launch(this.#name, env);
    this.#child = child;
    this.#exited = once(child, "exit").catch(ignore);
    for (const input of [child.stdout, child.stderr]) {
      if (input) createInterface({ input }).on("line", (line) => this.#options.writeLog(`${this.#redact(line)}\n`));
    }
    await this.#report();
    // A stop that was ordered before the process could hear it is lost.
    if (this.#stopping.signal.aborted) child.kill("SIGKILL");
    const address = { ...this.#address, port: this.port };
    this.port = await this.#order({ type: "listen", name: this.#name, address, resume: this.#options.resume });
  }

  async start(share: Share): Promise<void> {
    this.#redact = redactor(share.slice.secrets);
    await this.#order({ type: "start", share });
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
    for (let failures = 0; ; failures += 1) {
      const since = Date.now();
      const cause = await this.#exited;
      if (Date.now() - since > HEALTHY_MS) failures = 0;
      if (!signal.aborted) logger("warn", "The agent's process ended, and is started again.", { cause });
      await sleep(backoffMs(failures, 50, 3000), signal).catch(ignore);
      if (signal.aborted) return;
      this.restarts += 1;
      try {
        await this.spawn();
        await this.#order({ type: "start", share });
      } catch (error) {
        if (!signal.aborted) logger("error", "The agent could not be started again.", { error });
        this.#child?.kill("SIGKILL");
      }
    }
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
    if (report) throw TeamError.from(this.#redact(report.error));
    throw new TeamError("agent_start_failed", `${this.#name}'s process ended while it was starting.`, {
      hint: `The cause is in ${this.#options.logPlace}.`,
    });
  }
}
