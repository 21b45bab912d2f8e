import { signedInCaller } from "../../access/clients.ts";
import type { TeamFile } from "../../config/team-file.ts";
import { errorInfo, messageOf, TeamError } from "../../core/errors.ts";
import type { Path } from "../../core/schema/problem.ts";
import type { ErasureReport } from "../../core/task/erasure.ts";
import { sleep } from "../../core/waiting.ts";
import type { RunningAgent } from "../agent/start-agent.ts";
import { loadTeam, requireAgent } from "../load.ts";
import { type RunningTeam, startTeam } from "../start-team.ts";
import { claimState } from "../state/claim-state.ts";
import type { EmbedOptions, HandlerOptions } from "./embed.ts";

const LOOK_EVERY_MS = 500;

/** The cause may quote the team file or name a host, so it goes to the program's log and not to the caller. */
export function startFailure(error: unknown): Response {
  const cause = error instanceof TeamError ? errorInfo(error) : { message: messageOf(error) };
  const line = { time: new Date().toISOString(), level: "error", message: "The team cannot start.", error: cause };
  process.stderr.write(`${JSON.stringify(line)}\n`);
  const transient = error instanceof TeamError && error.transient;
  const said = { message: "The team cannot start.", hint: "The cause is in the server's log." };
  const code = transient ? "unavailable" : "start_failed";
  return Response.json({ error: { code, ...said } }, { status: transient ? 503 : 500 });
}

/** A running team whose agents call each other on loopback, and are served to others by the program around it. */
export class Embedding {
  readonly #team: TeamFile;
  readonly #running: RunningTeam;
  readonly #waitUntil: EmbedOptions["waitUntil"];
  #waiting: Promise<void> | undefined;
  /** A request has come since the agents were last looked at. */
  #asked = false;

  private constructor(team: TeamFile, running: RunningTeam, waitUntil: EmbedOptions["waitUntil"]) {
    this.#team = team;
    this.#running = running;
    this.#waitUntil = waitUntil;
  }

  static async start(file: string, { agents = {}, waitUntil }: EmbedOptions): Promise<Embedding> {
    // A module that the program supplies need not be on the disk, but its agent's variables must be set.
    const needs = (path: Path): boolean => path.length !== 2 || !Object.hasOwn(agents, path[1] ?? "");
    const loaded = await loadTeam(file, { needs });
    // With its store in Postgres and its keys from a secret, a team leaves the disk alone.
    const needsDisk = !loaded.settings.store || !loaded.variables.A2A_TEAM_SECRET;
    const warn = (message: string): void =>
      void process.stderr.write(`${JSON.stringify({ level: "warn", message })}\n`);
    const team = needsDisk ? await claimState(loaded, warn) : loaded;
    for (const name of Object.keys(agents)) requireAgent(team, name);
    const mode = { processes: false, private: true, embedded: true, resume: true, echo: false };
    return new Embedding(team, await startTeam(team, { ...mode, agents }), waitUntil);
  }

  async handle(request: Request, { agent = this.#team.entry, path = "", identify }: HandlerOptions): Promise<Response> {
    requireAgent(this.#team, agent);
    const app = this.#running.hosts.get(agent)?.agent?.app;
    const url = new URL(request.url);
    const mount = path.replace(/^\/*/, "/").replace(/\/+$/, "");
    if (!app || !`${url.pathname}/`.startsWith(`${mount}/`)) {
      const hint = "Check the handler's `path` and `agent`.";
      return Response.json({ error: { code: "not_found", message: "No agent is here.", hint } }, { status: 404 });
    }
    url.pathname = url.pathname.slice(mount.length);
    const signedIn = await identify?.(request);
    const { method, headers, body, signal } = request;
    const inner = new Request(url, { method, headers, body, signal, duplex: "half" });
    // The host may freeze the process once it has the response, so a tick that is owed is stored before that.
    const fired = Promise.all(this.#agents().map((running) => running.fireDue()));
    const response = Promise.resolve(app.fetch(inner, { signedIn })).finally(() => fired);
    this.#waitUntil?.(response.then(() => this.#quiet()));
    return response;
  }

  async erase(name: string, run: string | undefined): Promise<ErasureReport> {
    const { person } = signedInCaller(name);
    const request = { subject: run === undefined ? { person } : { run }, only: person, isConfirmed: true };
    return (await import("../erasure/erase.ts")).erase(this.#team, this.#running.addresses, request);
  }

  stop(drainMs: number): Promise<void> {
    return this.#running.stop(drainMs);
  }

  #agents(): RunningAgent[] {
    return [...this.#running.hosts.values()].flatMap((host) => host.agent ?? []);
  }

  /** Any request keeps the process awake for the tasks that were cut off elsewhere too. Requests share one wait. */
  #quiet(): Promise<void> {
    const agents = this.#agents();
    const wait = async (): Promise<void> => {
      for (let busy = true; busy; ) {
        await sleep(LOOK_EVERY_MS);
        this.#asked = false;
        busy = (await Promise.all(agents.map((agent) => agent.isBusy().catch(() => false)))).includes(true);
        busy ||= this.#asked;
      }
      this.#waiting = undefined;
    };
    this.#asked = true;
    this.#waiting ??= wait();
    return this.#waiting;
  }
}
