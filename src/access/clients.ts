import { TeamError } from "../core/errors.ts";
import { sha256 } from "../core/ids.ts";
import type { Caller } from "../core/owner.ts";
import type { Admission, ClientGrant } from "./grant.ts";
import { oidcVerifier } from "./oidc.ts";
import { RateLimit } from "./rate-limit.ts";

/** What a request shows of who sent it, whatever its transport. */
export interface Evidence {
  header(name: string): string | undefined;
  /** Absent when the host does not say. */
  remoteAddress: string | undefined;
  /** The common name of a client certificate that the agent's `client_ca` has signed. */
  commonName?: (() => string | undefined) | undefined;
  /** The person whom the program that embeds the agent has signed in. */
  signedIn?: string | undefined;
}

const LOCAL: Caller = { kind: "client", name: "local", person: "local", admin: true };
const ANYONE: Caller = { kind: "client", name: "anyone", person: "anyone" };

const LOOPBACK_ADDRESS = /^(::1|(::ffff:)?127\.\d+\.\d+\.\d+)$/;
const LOOPBACK_HOST = /^(localhost|127\.\d+\.\d+\.\d+|\[::1\])(:\d+)?$/i;

export function bearerOf(evidence: Evidence): string | undefined {
  return /^Bearer +(\S.*)$/i.exec(evidence.header("authorization") ?? "")?.[1];
}

export function unauthenticated(): TeamError {
  return new TeamError("unauthenticated", "The request has no valid credentials.", {
    hint: "Send those of one of the team file's `clients`: a token goes in `Authorization: Bearer` or `X-API-Key`.",
  });
}

/** A browser sends a request to loopback, or with a client certificate, for whichever page asks it to. */
function isFromOtherPage(evidence: Evidence): boolean {
  const origin = evidence.header("origin");
  return origin !== undefined && origin.replace(/^https?:\/\//, "") !== evidence.header("host");
}

function localCaller(evidence: Evidence): Caller {
  const proxied = evidence.header("x-forwarded-for") ?? evidence.header("forwarded");
  if (proxied || !LOOPBACK_ADDRESS.test(evidence.remoteAddress ?? "")) throw unauthenticated();
  if (LOOPBACK_HOST.test(evidence.header("host") ?? "") && !isFromOtherPage(evidence)) return LOCAL;
  throw new TeamError("forbidden", "Without `clients`, only programs on this machine may call, and no web page.", {
    hint: "Call it as localhost, or add `clients` to the team file.",
  });
}

/** Finds the client behind a request and counts it against that client's rate, or throws. */
export function clientAuthenticator({ named, anonymous }: Admission): (evidence: Evidence) => Promise<Caller> {
  const byDigest = new Map(named.map((client) => [client.tokenDigest, client]));
  const byCommonName = new Map(named.flatMap((client) => (client.common_name ? [[client.common_name, client]] : [])));
  const issuers = named.flatMap((client) => (client.oidc ? [{ client, subjectOf: oidcVerifier(client.oidc) }] : []));
  const rates = new RateLimit();

  function admitted({ name, admin, rate }: ClientGrant, person = name): Caller {
    rates.take(person, rate, `clients.${name}.rate`);
    return { kind: "client", name, person, admin };
  }

  async function bySecret(secret: string): Promise<Caller> {
    const holder = byDigest.get(sha256(secret));
    if (holder) return admitted(holder);
    for (const { client, subjectOf } of issuers) {
      const subject = await subjectOf(secret);
      // No client's name is empty or holds a slash, so these persons are no one else.
      if (subject) return admitted(client, `${client.name}/${subject}`);
    }
    throw unauthenticated();
  }

  return async (evidence) => {
    if (evidence.signedIn) return { kind: "client", name: evidence.signedIn, person: `/${evidence.signedIn}` };
    const secret = bearerOf(evidence) ?? evidence.header("x-api-key");
    if (secret !== undefined) return bySecret(secret);
    const certified = byCommonName.size > 0 && byCommonName.get(evidence.commonName?.() ?? "");
    if (certified && !isFromOtherPage(evidence)) return admitted(certified);
    if (anonymous === "local") return localCaller(evidence);
    if (anonymous === "anyone") return ANYONE;
    throw unauthenticated();
  };
}
