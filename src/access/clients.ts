import { TeamError } from "../core/errors.ts";
import { sha256 } from "../core/ids.ts";
import type { Caller } from "../core/owner.ts";
import type { AgentCard } from "../core/wire.ts";
import type { ClientGrant } from "./grant.ts";

/** What a request shows of who sent it, whatever its transport. */
export interface Evidence {
  header(name: string): string | undefined;
  /** Absent when the host does not say. */
  remoteAddress: string | undefined;
  /** The person whom the program around an embedded team has signed in. No request can set it. */
  signedIn?: string | undefined;
}

export const LOCAL: Caller = { kind: "client", name: "local", person: "local", admin: true };

const LOOPBACK_ADDRESS = /^(::1|(::ffff:)?127\.\d+\.\d+\.\d+)$/;
const LOOPBACK_HOST = /^(localhost|127\.\d+\.\d+\.\d+|\[::1\])(:\d+)?$/i;

export function bearerOf(evidence: Evidence): string | undefined {
  return /^Bearer +(\S.*)$/i.exec(evidence.header("authorization") ?? "")?.[1];
}

export function unauthenticated(): TeamError {
  return new TeamError("unauthenticated", "The request has no valid credentials.", {
    hint: "Send a token from the team file's `clients`, as `Authorization: Bearer` or `X-API-Key`.",
  });
}

/** A web page can reach loopback too, so the Host must be a local name and the Origin this very server. */
function localCaller(evidence: Evidence): Caller {
  if (!LOOPBACK_ADDRESS.test(evidence.remoteAddress ?? "")) throw unauthenticated();
  const host = evidence.header("host") ?? "";
  const origin = evidence.header("origin");
  if (LOOPBACK_HOST.test(host) && (origin === undefined || origin.replace(/^https?:\/\//, "") === host)) return LOCAL;
  throw new TeamError("forbidden", "Without `clients`, only programs on this machine may call, and no web page.", {
    hint: "Call it as localhost, or add `clients` to the team file.",
  });
}

/** Finds the client behind a request, or throws. With no `clients`, that is this machine's user. */
export function clientAuthenticator(
  clients: readonly ClientGrant[] | undefined,
): (evidence: Evidence) => Promise<Caller> {
  const byDigest = new Map(clients?.map((client) => [client.tokenDigest, client]));
  return async (evidence) => {
    // The prefix keeps a person who picks a client's name out of that client's tasks.
    if (evidence.signedIn) return { kind: "client", name: "app", person: `app:${evidence.signedIn}` };
    const secret = bearerOf(evidence) ?? evidence.header("x-api-key");
    if (!clients && secret === undefined) return localCaller(evidence);
    const client = secret === undefined ? undefined : byDigest.get(sha256(secret));
    if (!client) throw unauthenticated();
    return { kind: "client", name: client.name, person: client.name, admin: client.admin };
  };
}

export function securityOf(
  clients: readonly ClientGrant[] | undefined,
  exposed: boolean,
): Pick<AgentCard, "securitySchemes" | "securityRequirements"> {
  if (exposed && !clients) return {};
  const bearer = { httpAuthSecurityScheme: { scheme: "Bearer" } };
  const apiKey = { apiKeySecurityScheme: { location: "header", name: "X-API-Key" } };
  const securitySchemes: Record<string, Record<string, unknown>> = exposed ? { bearer, apiKey } : { bearer };
  const securityRequirements = Object.keys(securitySchemes).map((name) => ({ schemes: { [name]: { list: [] } } }));
  return { securitySchemes, securityRequirements };
}
