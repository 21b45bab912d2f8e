import type { RequestCredentials } from "../../access/clients.ts";
import type { Viewer } from "../../core/agent/define-agent.ts";
import { TeamError } from "../../core/errors.ts";
import type { Caller } from "../../core/task/owner.ts";
import { credentialsOf, type HttpContext } from "../http/context.ts";

/** What every file of routes is given, beside the services of its own subject. */
export interface Authenticating {
  authenticate(credentials: RequestCredentials): Promise<Caller>;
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

export function viewerOf({ groups = [], admin }: Caller): Viewer {
  return { groups, isAdmin: !!admin };
}
