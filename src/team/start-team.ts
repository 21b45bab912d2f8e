import { serverTls } from "../access/tls.ts";
import type { TeamFile } from "../config/team-file.ts";
import { isServed } from "../config/topology.ts";
import type { Agent } from "../core/agent/agent.ts";
import type { AgentDefinition } from "../core/agent/define-agent.ts";
import type { ModelChoice } from "../core/model/model.ts";
import type { Clock } from "../runtime/clock.ts";
import type { Restarts } from "../server/operator-routes.ts";
import { dataDirOf } from "./agent/agent-context.ts";
import { logWriter } from "./agent/agent-log.ts";
import { stopCallersFirst } from "./processes/draining.ts";
import { allOrFirstError, type Host, hostInProcess, PRIVATE_ADDRESS } from "./processes/host.ts";
import { TeamProcesses } from "./processes/team-processes.ts";
import { type Addresses, configuredAddresses, shareOf, withoutGrpc } from "./slices.ts";
import { prepareCredentials } from "./state/credentials.ts";

export interface TeamOptions {
  /** A process for each agent, which keeps their secrets apart and restarts one that dies or hangs. */
  processes: boolean;
  /** On free loopback ports in place of the file's, so that any number of such teams run at once. */
  private: boolean;
  /** Resume every unfinished task. Otherwise only those that a request touches. */
  resume: boolean;
  /** Copies the agents' logs to standard error. */
  echo: boolean;
  /** It runs inside another program, which serves the agents and keeps their logs. */
  embedded?: boolean | undefined;
  /** Told when a process of this agent has been started again, after it ended or hung. */
  onRestart?: ((agent: string) => void) | undefined;
  /** Stand-ins for tests, which need `processes: false`. */
  agents?: Record<string, Agent | AgentDefinition> | undefined;
  models?: ((agent: string) => ModelChoice | undefined) | undefined;
  clock?: Clock | undefined;
}

export interface RunningTeam {
  addresses: Addresses;
  hosts: ReadonlyMap<string, Pick<Host, "port" | "agent">>;
  restarts: ReadonlyMap<string, Restarts>;
  /** Running tasks get `finishMs` to finish, and their calls in flight `drainMs`. The rest resume at the next start. */
  stop(drainMs?: number, finishMs?: number): Promise<void>;
}

/** Starts every agent, or none: no agent starts until all ports are bound. */
export async function startTeam(team: TeamFile, options: TeamOptions): Promise<RunningTeam> {
  // An embedded team that has its keys and its store elsewhere writes no file.
  if (!(options.embedded && team.variables.A2A_TEAM_SECRET && team.settings.store)) prepareCredentials(team);
  if (!options.processes) return startInProcess(team, options);
  const processes = new TeamProcesses(options);
  await processes.replace(team, [...team.agents.keys()]);
  return processes;
}

/** A team for one command. It shares the stores, but takes free ports, and resumes only what a request touches. */
export function startPrivateTeam(team: TeamFile): Promise<RunningTeam> {
  return startTeam(team, { processes: true, private: true, resume: false, echo: false });
}

async function startInProcess(team: TeamFile, options: TeamOptions): Promise<RunningTeam> {
  const hosts = new Map<string, Host>();
  const restarts = new Map([...team.agents.keys()].map((name): [string, Restarts] => [name, { count: 0 }]));
  const addresses = configuredAddresses(team);
  const stop = (drainMs = 0, finishMs = drainMs): Promise<void> =>
    stopCallersFirst(team, new Map([...hosts].map(([name, host]) => [name, [host]])), [drainMs, finishMs]);
  try {
    await allOrFirstError(
      [...team.agents].map(async ([name, agent]) => {
        if (!isServed(agent)) return;
        const address = options.private
          ? PRIVATE_ADDRESS
          : { host: agent.host, port: agent.port, tls: serverTls(team.dir, agent) };
        const host = await hostInProcess(
          name,
          { ...address, guest: options.embedded },
          {
            resume: options.resume,
            embedded: options.embedded,
            restarts: restarts.get(name),
            writeLog: options.embedded
              ? (line) => void process.stderr.write(line)
              : logWriter(dataDirOf({ stateDir: team.stateDir, name }), options.echo),
            agent: options.agents?.[name],
            models: options.models?.(name),
            clock: options.clock,
          },
        );
        hosts.set(name, host);
        if (options.private) addresses.set(name, `http://127.0.0.1:${host.port}`);
      }),
    );
    await allOrFirstError(
      [...hosts].map(async ([name, host]) => {
        // Its peers call it on loopback, while its card gives the address at which the program serves it.
        const own = options.embedded && team.agents.get(name)?.public_url;
        const share = shareOf(team, name, own ? new Map(addresses).set(name, own.replace(/\/+$/, "")) : addresses);
        if (options.embedded) share.slice.logPlace = "the server's standard error";
        await host.start(options.private ? withoutGrpc(share) : share);
      }),
    );
    return { addresses, hosts, restarts, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
