import type { Slice } from "../config/slice.ts";
import { TeamError } from "../core/errors.ts";
import { sha256 } from "../core/ids.ts";
import type { Logger } from "../core/redaction/logger.ts";
import type { Approver } from "../core/task/approval.ts";
import type { Caller } from "../core/task/owner.ts";
import { audienceOf, tokenVerifier } from "./agent-token.ts";
import { approverOf } from "./approver.ts";
import { bearerOf, clientAuthenticator, LOCAL, type RequestCredentials } from "./clients.ts";
import type { AccessGrant } from "./grant.ts";
import { KEEPER, OPERATOR, publicHalf } from "./keys.ts";
import { refusalLog, unauthenticated } from "./refusal.ts";
import { type Security, securityOf } from "./security-schemes.ts";
import { wakeAudienceOf } from "./wake.ts";

/** Decides who gets in to one agent. Each method throws `unauthenticated` or `forbidden`. */
export interface Gate {
  readonly security: Security;
  admit(credentials: RequestCredentials): Promise<Caller>;
  /** A client, whether or not it may call this agent. */
  admitApprover(credentials: RequestCredentials): Promise<Approver>;
  /** A client of `events_from`, whether or not the agent is exposed. */
  admitSender(credentials: RequestCredentials): Promise<Caller>;
  /** A client, for what is their own at an agent that they may not call. */
  admitPerson(credentials: RequestCredentials): Promise<Caller>;
  admitOperator(credentials: RequestCredentials): Promise<void>;
  /** An agent that this one calls, to say that it has news. */
  admitWaker(credentials: RequestCredentials): Promise<void>;
  /** Whoever has the `metrics` token. Where there is none, the account that started the team, if it is let in at all. */
  admitToMetrics(credentials: RequestCredentials): Promise<void>;
  /** Whether the request bears the one token that this setting names. */
  bears(credentials: RequestCredentials, token: string, setting: string): boolean;
}

export function notExposed(name: string): TeamError {
  return new TeamError("forbidden", `Clients may not call ${name}.`, {
    hint: `Ask the team's entry agent, or set agents.${name}.expose to true.`,
  });
}

export function createGate(
  { team, name, settings, shared, triggers }: Slice,
  grant: AccessGrant,
  logger: Logger,
): Gate {
  const audience = audienceOf(team, name);
  const logRefusal = refusalLog(logger);
  const agentOf = tokenVerifier(grant.callers, audience, logRefusal);
  const operators = { [OPERATOR]: grant.operatorKey, [KEEPER]: publicHalf(grant.privateKey) };
  const operatorOf = tokenVerifier(operators, audience, logRefusal);
  const wakerOf = tokenVerifier(grant.callees, wakeAudienceOf(team, name), logRefusal);
  const admission = settings.expose ? grant.clients : { ...grant.clients, anonymous: undefined };
  const clientOf = clientAuthenticator(admission, logRefusal);
  const localOf = clientAuthenticator({ ...grant.clients, named: [] }, logRefusal);
  const senders = settings.events_from ?? (grant.clients.named.length > 0 ? [] : [LOCAL.name]);
  // Where anyone may call, the account that started the team is still told apart, as the one that may send events.
  const anonymous = settings.events_from || senders.length === 0 ? grant.clients.anonymous : "local";
  const senderOf =
    anonymous === admission.anonymous ? clientOf : clientAuthenticator({ ...grant.clients, anonymous }, logRefusal);

  function bears(credentials: RequestCredentials, token: string, setting: string): boolean {
    const given = bearerOf(credentials);
    if (given === undefined) return false;
    if (sha256(given) === sha256(token)) return true;
    logRefusal(`It is not ${setting}.`);
    return false;
  }

  return {
    security: securityOf(grant.clients, settings),
    async admit(credentials) {
      const bearer = bearerOf(credentials);
      const agent = bearer?.startsWith("eyJ") ? await agentOf(bearer) : undefined;
      if (agent) return agent;
      const client = await clientOf(credentials);
      // Whoever owns a trigger's runs can reach them. The handler lets it start no other.
      if (settings.expose || triggers.some(({ person }) => person === client.person)) return client;
      throw notExposed(name);
    },
    admitApprover: async (credentials) => approverOf(await clientOf(credentials), grant.clients),
    async admitSender(credentials) {
      // A person whom an embedding program has signed in is none of the file's clients, whatever their name.
      const sender = await senderOf({ ...credentials, signedIn: undefined });
      if (senders.includes(sender.name)) return sender;
      throw new TeamError("forbidden", `${sender.name} may not send events to ${name}.`, {
        hint: `Add ${sender.name} to agents.${name}.events_from.`,
      });
    },
    admitPerson: settings.expose ? clientOf : clientAuthenticator(grant.clients, logRefusal),
    async admitOperator(credentials) {
      if (!(await operatorOf(bearerOf(credentials) ?? ""))) throw unauthenticated();
    },
    async admitWaker(credentials) {
      if (!(await wakerOf(bearerOf(credentials) ?? ""))) throw unauthenticated();
    },
    async admitToMetrics(credentials) {
      const token = shared.metrics?.token;
      if (!token && grant.clients.anonymous === "local") await localOf(credentials);
      else if (!token || !bears(credentials, token, "metrics.token")) throw unauthenticated();
    },
    bears,
  };
}
