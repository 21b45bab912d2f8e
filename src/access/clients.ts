import { TeamError } from "../core/errors.ts";
import { sha256 } from "../core/ids.ts";
import type { Caller, SignedIn } from "../core/task/owner.ts";
import type { Admission, ClientGrant } from "./grant.ts";
import { oidcVerifier } from "./oidc.ts";
import { RateLimit } from "./rate-limit.ts";
import { type LogRefusal, unauthenticated } from "./refusal.ts";

/** What a request shows of who sent it, whatever its transport. */
export interface RequestCredentials {
  header(name: string): string | undefined;
  /** Whether the system says that the connection comes from this process's own account, on this machine. */
  isOwnAccount(): Promise<boolean>;
  /** The common name of a client certificate that the agent's `client_ca` has signed. */
  commonName?: (() => string | undefined) | undefined;
  /** The person whom the program that embeds the agent has signed in. */
  signedIn?: SignedIn | undefined;
  /** The answer, which is cut off if these credentials are withdrawn before it ends. */
  response?:
    | { destroyed: boolean; once(event: "close", listener: () => void): unknown; destroy(): unknown }
    | undefined;
}

/** The account that started the team. */
export const LOCAL: Caller = { kind: "client", name: "local", person: "local", admin: true };
export const ANYONE: Caller = { kind: "client", name: "anyone", person: "anyone" };

const MAX_GROUPS_BYTES = 9000;
const PROXY_HEADERS = ["forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip", "via"];
export const LOOPBACK_HOST = /^(localhost|127\.\d+\.\d+\.\d+|\[::1\])(:\d+)?$/i;

export function bearerOf(credentials: RequestCredentials): string | undefined {
  return /^Bearer +(\S.*)$/i.exec(credentials.header("authorization") ?? "")?.[1];
}

/** Half of a surrogate pair is stored as U+FFFD, which would make one person of several. */
function isName(name: unknown): name is string {
  return typeof name === "string" && name !== "" && !/\p{Surrogate}/u.test(name);
}

/** A browser sends a request to loopback, or with a client certificate, for whichever page asks it to. */
function isFromOtherPage(credentials: RequestCredentials): boolean {
  const origin = credentials.header("origin");
  return origin !== undefined && origin.replace(/^https?:\/\//, "") !== credentials.header("host");
}

async function localCaller(credentials: RequestCredentials): Promise<Caller> {
  if (PROXY_HEADERS.some((name) => credentials.header(name) !== undefined) || !(await credentials.isOwnAccount())) {
    throw new TeamError("unauthenticated", "Only the account that started the team gets in without a client's token.", {
      hint: "If that is you, send the file `token` of the team's state folder as `Authorization: Bearer`. For others, add `clients` to the team file.",
    });
  }
  if (LOOPBACK_HOST.test(credentials.header("host") ?? "") && !isFromOtherPage(credentials)) return LOCAL;
  throw new TeamError("forbidden", "Without `clients`, only programs on this machine may call, and no web page.", {
    hint: "Call it as localhost, or add `clients` to the team file.",
  });
}

/** They travel in a header from agent to agent, and a server takes only so much of those. */
function checkedGroups(groups: readonly string[]): string[] {
  const distinct = [...new Set(groups)];
  if (Buffer.byteLength(JSON.stringify(distinct)) <= MAX_GROUPS_BYTES) return distinct;
  throw new TeamError("forbidden", `The names of the person's groups take over ${MAX_GROUPS_BYTES} bytes.`, {
    hint: "Have the issuer, or `identify`, give only the groups that this team uses.",
  });
}

export function signedInCaller(signedIn: SignedIn): Caller {
  const { name: given, groups = [] }: { name: unknown; groups?: unknown } =
    typeof signedIn === "object" ? signedIn : { name: signedIn };
  if (!Array.isArray(groups) || !groups.every(isName)) {
    throw new TeamError("unauthenticated", "The signed-in person's groups are not a list of names.", {
      hint: 'Have `identify` return { name, groups }, such as { name: user.id, groups: ["staff"] }.',
    });
  }
  // A program without types may well name its users by number.
  const name = typeof given === "number" || typeof given === "bigint" ? String(given) : given;
  if (isName(name)) return { kind: "client", name, person: `/${name}`, groups: checkedGroups(groups) };
  throw new TeamError("unauthenticated", "The signed-in person's name is not well-formed text.", {
    hint: "Have `identify` return a string with no lone surrogate, such as the user's id.",
  });
}

/** Finds the client behind a request and counts it against that client's rate, or throws. */
export function clientAuthenticator(
  { named, anonymous, localDigests }: Admission,
  logRefusal: LogRefusal,
): (credentials: RequestCredentials) => Promise<Caller> {
  const byDigest = new Map(named.flatMap((client) => client.tokenDigests.map((digest) => [digest, client])));
  const byCommonName = new Map(named.flatMap((client) => (client.common_name ? [[client.common_name, client]] : [])));
  const issuers = named.flatMap((client) => (client.oidc ? [{ client, verify: oidcVerifier(client.oidc) }] : []));
  const rates = new RateLimit();

  function admitted({ name, admin, rate, groups }: ClientGrant, person = name, claimed: string[] = []): Caller {
    rates.take(person, rate, `clients.${name}.rate`);
    return { kind: "client", name, person, admin, groups: checkedGroups([...groups, ...claimed]) };
  }

  async function bySecret(secret: string): Promise<Caller> {
    const digest = sha256(secret);
    if (localDigests.includes(digest)) return LOCAL;
    const holder = byDigest.get(digest);
    if (holder) return admitted(holder);
    const reasons = ["It is no client's `token`."];
    for (const { client, verify } of issuers) {
      const { subject, groups, reason = "its `sub` is not well-formed text", outage } = await verify(secret);
      // No client's name is empty or holds a slash, so these persons are no one else.
      if (isName(subject)) return admitted(client, `${client.name}/${subject}`, groups);
      reasons.push(`For clients.${client.name}, ${reason}.`);
      if (!outage) continue;
      logRefusal(reasons.join(" "));
      throw outage;
    }
    logRefusal(reasons.join(" "));
    throw unauthenticated();
  }

  return async (credentials) => {
    if (credentials.signedIn) return signedInCaller(credentials.signedIn);
    const secret = bearerOf(credentials) ?? credentials.header("x-api-key");
    if (secret !== undefined) return bySecret(secret);
    const certified = byCommonName.size > 0 && byCommonName.get(credentials.commonName?.() ?? "");
    if (certified && !isFromOtherPage(credentials)) return admitted(certified);
    if (anonymous === "local") return localCaller(credentials);
    if (anonymous === "anyone") return ANYONE;
    throw unauthenticated();
  };
}
