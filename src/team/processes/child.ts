import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { TeamError } from "../../core/errors.ts";
import { packagePath } from "../../core/modules/installation.ts";
import { isLogLine, type Redact } from "../../core/redaction/logger.ts";
import { ignore } from "../../core/waiting.ts";
import type { Order, Protocol, Report } from "./process-messages.ts";
import type { Connection, Handle } from "./sockets.ts";

/** What any program needs to run, and no secret. An agent gets more only through its `env` list. */
const INHERITED =
  /^(PATH|PATHEXT|HOME|USER|USERPROFILE|(LOCAL)?APPDATA|SYSTEMROOT|COMSPEC|TMPDIR|TEMP|TMP|TZ|LANG|LC_\w+|XDG_\w+|JAVA_HOME|NODE_(OPTIONS|ENV|EXTRA_CA_CERTS)|SSL_CERT_(FILE|DIR)|(HTTPS?|NO)_PROXY|HF_(HOME|ENDPOINT|HUB_(?!.*TOKEN)\w+))$/i;

export function inheritedVariables(): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED.test(name)));
}

/** Starts a process for an agent, which waits for its orders. */
export function launch(name: string): ChildProcess {
  return fork(packagePath("dist/agent-process.js"), [name], { env: inheritedVariables(), execArgv: [], silent: true });
}

export interface ChildOptions {
  redact: Redact;
  logPlace: string;
  writeLog(line: string): void;
  /** Told of a connection that the process gives away. */
  onConnection(connection: Connection): void;
}

/** One process of an agent, from its supervisor's side. */
export class Child {
  readonly process: ChildProcess;
  readonly exited: Promise<unknown>;
  /** Resolves once it hears orders. */
  readonly started: Promise<void>;
  hasEnded = false;
  readonly #name: string;
  readonly #options: ChildOptions;
  /** Who waits for a report, by its subject, in order. Each gets undefined if the process ends first. */
  readonly #waiting: Record<Protocol | "order", ((report?: Report) => void)[]> = { order: [], http: [], grpc: [] };

  constructor(name: string, options: ChildOptions) {
    const { redact, writeLog, onConnection } = options;
    this.#name = name;
    this.#options = options;
    this.process = launch(name);
    this.exited = once(this.process, "exit").catch(ignore);
    void this.exited.then(() => {
      this.hasEnded = true;
      for (const waiters of Object.values(this.#waiting)) for (const resolve of waiters.splice(0)) resolve();
    });
    for (const input of [this.process.stdout, this.process.stderr]) {
      if (input)
        createInterface({ input }).on("line", (line) => writeLog(`${isLogLine(line) ? line : redact(line)}\n`));
    }
    this.process.on("message", (report: Report, handle: Handle) => {
      if (report.type === "connection" && handle) onConnection({ handle, release: () => handle.close() });
      else if (report.type === "taken") this.#waiting[report.protocol].shift()?.(report);
      else if (report.type === "done" || report.type === "failed") this.#waiting.order.shift()?.(report);
    });
    this.started = this.#done();
  }

  tell(order: Order): void {
    this.process.send(order, ignore);
  }

  /** Resolves once the process has carried the order out. */
  order(order: Order): Promise<void> {
    this.tell(order);
    return this.#done();
  }

  async give({ handle }: Connection, order: Order & { type: "connection" }): Promise<void> {
    this.process.send(order, handle, ignore);
    await this.#report(order.protocol);
  }

  async #report(subject: Protocol | "order"): Promise<Report | undefined> {
    return this.hasEnded ? undefined : new Promise((resolve) => this.#waiting[subject].push(resolve));
  }

  async #done(): Promise<void> {
    const report = await this.#report("order");
    if (report?.type === "failed") throw TeamError.from(this.#options.redact(report.error));
    if (report) return;
    throw new TeamError("agent_start_failed", `${this.#name}'s process ended while it was starting.`, {
      hint: `The cause is in ${this.#options.logPlace}.`,
    });
  }
}
