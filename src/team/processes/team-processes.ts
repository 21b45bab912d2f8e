import { clientGrants } from "../../access/grant.ts";
import { serverTls } from "../../access/tls.ts";
import type { TeamFile } from "../../config/team-file.ts";
import { callersOf, isServed } from "../../config/topology.ts";
import { TeamError } from "../../core/errors.ts";
import { abortable } from "../../core/waiting.ts";
import type { Restarts } from "../../server/operator-routes.ts";
import { dataDirOf } from "../agent/agent-context.ts";
import { logWriter } from "../agent/agent-log.ts";
import { requireAgent } from "../load.ts";
import { configuredAddresses, shareOf, withoutGrpc } from "../slices.ts";
import type { RunningTeam, TeamOptions } from "../start-team.ts";
import { drainAfter, drainUnder, stopCallersFirst } from "./draining.ts";
import { allOrFirstError } from "./host.ts";
import { type Drain, drainOf } from "./process-life.ts";
import { Supervisor } from "./supervisor.ts";
import { type Route, TeamPorts } from "./team-ports.ts";

/** For the processes of a reload. A first start has no limit, since a migration takes as long as it takes. */
const START_MS = 120_000;

/** The team at one time. */
interface Generation {
  team: TeamFile;
  addresses: Map<string, string>;
  routes: Route[];
  replicas: Map<string, Supervisor[]>;
}

/** A team with a process for each agent or replica. `replace` both starts and reloads it. */
export class TeamProcesses implements RunningTeam {
  readonly restarts: Map<string, Restarts> = new Map();
  readonly #options: TeamOptions;
  readonly #ports = new TeamPorts();
  /** With those that are starting or leaving. */
  readonly #all = new Set<Supervisor>();
  /** A removed agent keeps its ports for as long as its processes work, by the promise of their end. */
  readonly #removed = new Map<Promise<unknown>, Route[]>();
  #now: Generation | undefined;
  #isReplacing = false;
  #isStopping = false;

  constructor(options: TeamOptions) {
    this.#options = options;
  }

  get addresses(): RunningTeam["addresses"] {
    return this.#now?.addresses ?? new Map();
  }

  get hosts(): RunningTeam["hosts"] {
    const routes = this.#now?.routes.filter(({ protocol }) => protocol === "http");
    return new Map(routes?.map(({ agent, port }) => [agent, { port: port.number }]));
  }

  /** Gives the named agents new processes, and lets those of agents that are gone leave. If one fails, nothing changes. */
  async replace(team: TeamFile, names: readonly string[]): Promise<void> {
    const before = this.#now;
    const fresh: Supervisor[] = [];
    const wasReady = ({ share }: Supervisor): boolean =>
      !!before?.replicas.get(share.slice.name)?.some(({ state }) => state === "ready");
    this.#isReplacing = true;
    try {
      const next = await this.#generationOf(team, names, fresh);
      const inTime = before ? startTimeout() : new AbortController().signal;
      await abortable(allOrFirstError(fresh.map((one) => one.prepare())), inTime);
      this.#route(next);
      await abortable(allOrFirstError(fresh.map((one) => one.begin(wasReady(one)))), inTime);
    } catch (error) {
      this.#route(before);
      // One that has begun may have taken work, which it hands back.
      const begun = fresh.filter(({ state }) => before && state === "ready");
      for (const one of begun) void this.#leave(one, [team.settings.drain, 0]);
      const idle = fresh.filter((one) => !begun.includes(one));
      await Promise.all(idle.map((one) => one.stop(0, 0).then(() => this.#all.delete(one))));
      throw error;
    } finally {
      this.#isReplacing = false;
      if (this.#now === before) this.#closeUnused();
    }
    if (before) await this.#dismiss(before, team);
  }

  async stop(drainMs = 0, finishMs: number = drainMs): Promise<void> {
    this.#isStopping = true;
    const byAgent = new Map<string, Supervisor[]>();
    for (const one of this.#all) byAgent.set(one.share.slice.name, [...(byAgent.get(one.share.slice.name) ?? []), one]);
    if (this.#now) await stopCallersFirst(this.#now.team, byAgent, [drainMs, finishMs]);
    this.#ports.closeAllBut([]);
  }

  /** Opens the ports, and launches the processes of the named agents. Those are added to `fresh` as they come. */
  async #generationOf(team: TeamFile, names: readonly string[], fresh: Supervisor[]): Promise<Generation> {
    const { private: isPrivate } = this.#options;
    const routes = await this.#ports.routesOf(team, isPrivate);
    const addresses = configuredAddresses(team);
    if (isPrivate) for (const { agent, port } of routes) addresses.set(agent, `http://127.0.0.1:${port.number}`);
    const replicas = new Map<string, Supervisor[]>();
    for (const [name, agent] of team.agents) {
      if (!isServed(agent)) continue;
      const kept = names.includes(name) ? undefined : this.#now?.replicas.get(name);
      const supervisors = kept ?? this.#supervise(team, name, addresses);
      replicas.set(name, supervisors);
      if (!kept) fresh.push(...supervisors);
    }
    return { team, addresses, routes, replicas };
  }

  #supervise(team: TeamFile, name: string, addresses: Map<string, string>): Supervisor[] {
    if (this.#isStopping) throw new TeamError("not_up", "The team is stopping.", { hint: "Run `a2a-team up` again." });
    const { resume, echo, private: isPrivate } = this.#options;
    const agent = requireAgent(team, name);
    const share = shareOf(team, name, addresses);
    const restarts = this.restarts.get(name) ?? { count: 0 };
    this.restarts.set(name, restarts);
    const tls = isPrivate ? undefined : serverTls(team.dir, agent);
    const writeLog = logWriter(dataDirOf(share.slice), echo);
    const routes = (): Route[] => this.#now?.routes.filter((route) => route.agent === name) ?? [];
    return Array.from({ length: isPrivate ? 1 : agent.replicas }, () => {
      const supervisor = new Supervisor(isPrivate ? withoutGrpc(share) : share, {
        tls,
        resume,
        restarts,
        writeLog,
        onRestart: () => this.#options.onRestart?.(name),
        onState() {
          for (const { port } of routes()) port.offer();
        },
        onConnection: (connection) => {
          // The client takes this connection for this agent's, so it is closed if the port is now another's.
          const route = routes().find(({ protocol, port }) => protocol === "http" && port.number === agent.port);
          if (route) route.port.add(connection);
          else connection.release();
        },
      });
      this.#all.add(supervisor);
      return supervisor;
    });
  }

  #route(generation: Generation | undefined): void {
    this.#now = generation;
    for (const { agent, protocol, port } of generation?.routes ?? [])
      port.serveWith(generation?.replicas.get(agent) ?? [], protocol);
  }

  async #leave(supervisor: Supervisor, drain: Drain): Promise<void> {
    await supervisor.stop(...drain, true);
    this.#all.delete(supervisor);
  }

  #closeUnused(): void {
    if (!this.#isReplacing) this.#ports.closeAllBut([this.#now?.routes ?? [], ...this.#removed.values()].flat());
  }

  /** Resolves once every old process refuses the tokens that have been withdrawn. They go on draining after that. */
  async #dismiss(before: Generation, team: TeamFile): Promise<void> {
    const clients = clientGrants(team);
    const successorOf = ({ share }: Supervisor): Supervisor | undefined =>
      this.#now?.replicas.get(share.slice.name)?.[0];
    const current = [...(this.#now?.replicas.values() ?? [])].flat();
    const old = [...this.#all].filter((one) => !current.includes(one));
    const drain = drainOf(team.settings);
    const retired = old.map((one) => one.retire({ slice: (successorOf(one) ?? one).share.slice, clients }));
    for (const one of old) {
      const next = successorOf(one);
      if (next) void this.#leave(one, drainUnder(one.share, next.share));
    }
    for (const [name, removed] of before.replicas) {
      if (this.#now?.replicas.has(name)) continue;
      const callers = callersOf(before.team.agents, name).flatMap((caller) => before.replicas.get(caller) ?? []);
      const others = callers.filter((caller) => !removed.includes(caller)).map(({ exited }) => exited);
      const gone = drainAfter(others, drain).then((left) => Promise.all(removed.map((one) => this.#leave(one, left))));
      const routes = before.routes.filter(({ agent }) => agent === name);
      this.#removed.set(gone, routes);
      void gone.then(() => this.#removed.delete(gone) && this.#closeUnused());
    }
    this.#closeUnused();
    await Promise.all(retired);
  }
}

function startTimeout(): AbortSignal {
  const late = new AbortController();
  const error = new TeamError("agent_start_failed", `An agent has not started after ${START_MS / 1000} s.`, {
    hint: "Look for what its module, or its `open`, waits for.",
  });
  setTimeout(() => late.abort(error), START_MS).unref();
  return late.signal;
}
