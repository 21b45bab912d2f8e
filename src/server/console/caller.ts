import { bearerOf, type RequestCredentials } from "../../access/clients.ts";
import type { Viewer } from "../../core/agent/define-agent.ts";
import { TeamError } from "../../core/errors.ts";
import type { Caller } from "../../core/task/owner.ts";
import type { RemoteTask } from "../../core/task/remote-task.ts";
import { ignore } from "../../core/waiting.ts";
import { credentialsOf, type HttpContext } from "../http/context.ts";
import type { OperatorRequest } from "../viewer.ts";
import { type Entries, type Entry, readRun } from "./relay.ts";

/** What every file of routes is given, beside the services of its own subject. */
export interface Authenticating {
  authenticate(credentials: RequestCredentials): Promise<Caller>;
}

export interface Operating {
  /** The agents that run here, the entry first. */
  served(): string[];
  /** Asks an agent's `/operator/PATH` on the caller's behalf, which counts toward nobody's `rate`. */
  operate<Answer>(agent: string, path: string, caller: Caller, request?: OperatorRequest): Promise<Answer>;
}

/** A certificate proves nothing beyond its own connection, so the entry agent could not be shown it. */
export function callerOf(c: HttpContext, services: Authenticating): Promise<Caller> {
  return services.authenticate({ ...credentialsOf(c), commonName: undefined });
}

/** `deed` completes "Only an admin may". */
export async function adminOf(c: HttpContext, services: Authenticating, deed: string): Promise<Caller> {
  const caller = await callerOf(c, services);
  if (caller.admin) return caller;
  throw new TeamError("forbidden", `Only an admin may ${deed}.`, {
    hint: "Set `admin: true` on this client in the team file.",
  });
}

/** The run that the path names. Its agent is asked as the caller, so it throws unless the run is theirs. */
export async function ownRun(
  c: HttpContext,
  services: Authenticating & Entries,
): Promise<{ run: RemoteTask; caller: Caller }> {
  const caller = await callerOf(c, services);
  return { caller, run: await readRun(c, services, caller, c.req.param("run") ?? "") };
}

export function viewerOf({ groups = [], admin }: Caller): Viewer {
  return { groups, isAdmin: !!admin };
}

/** With which an agent can recognise the caller for itself. */
export function tokenOf(c: HttpContext, entry: Entry, caller: Caller): string | undefined {
  return entry.tokenFor(caller) ?? bearerOf(credentialsOf(c)) ?? c.req.header("x-api-key");
}

/** One agent that is down must not hide what the others have, nor pass for one that has nothing. */
export async function askEach<Answer>(
  agents: readonly string[],
  ask: (agent: string) => Promise<Answer>,
): Promise<{ answers: Map<string, Answer>; silent: string[] }> {
  const given = await Promise.all(agents.map(async (agent) => ask(agent).catch(ignore)));
  const answers = new Map(agents.flatMap((agent, at) => (given[at] ? [[agent, given[at] as Answer]] : [])));
  return { answers, silent: agents.filter((agent) => !answers.has(agent)) };
}
