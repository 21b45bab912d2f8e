import type { Slice } from "../config/slice.ts";
import { TeamError } from "../core/errors.ts";
import { sha256 } from "../core/ids.ts";
import type { Logger } from "../core/redaction/logger.ts";
import type { Caller } from "../core/task/owner.ts";
import { audienceOf, tokenVerifier } from "./agent-token.ts";
import { bearerOf, clientAuthenticator, type Evidence } from "./clients.ts";
import type { AccessGrant } from "./grant.ts";
import { KEEPER, OPERATOR, publicHalf } from "./keys.ts";
import { refusalLog, unauthenticated } from "./refusal.ts";
import { type Security, securityOf } from "./security-schemes.ts";

/** Decides who gets in to one agent. Each method throws `unauthenticated` or `forbidden`. */
export interface Gate {
  readonly security: Security;
  admit(evidence: Evidence): Promise<Caller>;
  admitOperator(evidence: Evidence): Promise<void>;
  /** Whoever has the `metrics` token. Where there is none, the account that started the team, if it is let in at all. */
  admitToMetrics(evidence: Evidence): Promise<void>;
  /** Whether the request bears the one token that this setting names. */
  bears(evidence: Evidence, token: string, setting: string): boolean;
}

export function createGate({ team, name, settings, shared }: Slice, grant: AccessGrant, logger: Logger): Gate {
  const audience = audienceOf(team, name);
  const logRefusal = refusalLog(logger);
  const agentOf = tokenVerifier(grant.callers, audience, logRefusal);
  const operators = { [OPERATOR]: grant.operatorKey, [KEEPER]: publicHalf(grant.privateKey) };
  const operatorOf = tokenVerifier(operators, audience, logRefusal);
  const admission = settings.expose ? grant.clients : { ...grant.clients, anonymous: undefined };
  const clientOf = clientAuthenticator(admission, logRefusal);
  const localOf = clientAuthenticator({ ...grant.clients, named: [] }, logRefusal);

  function bears(evidence: Evidence, token: string, setting: string): boolean {
    const given = bearerOf(evidence);
    if (given === undefined) return false;
    if (sha256(given) === sha256(token)) return true;
    logRefusal(`It is not ${setting}.`);
    return false;
  }

  return {
    security: securityOf(grant.clients, settings),
    async admit(evidence) {
      const bearer = bearerOf(evidence);
      const agent = bearer?.startsWith("eyJ") ? await agentOf(bearer) : undefined;
      if (agent) return agent;
      const client = await clientOf(evidence);
      if (settings.expose) return client;
      throw new TeamError("forbidden", `Clients may not call ${name}.`, {
        hint: `Ask the team's entry agent, or set agents.${name}.expose to true.`,
      });
    },
    async admitOperator(evidence) {
      if (!(await operatorOf(bearerOf(evidence) ?? ""))) throw unauthenticated();
    },
    async admitToMetrics(evidence) {
      const token = shared.metrics?.token;
      if (!token && grant.clients.anonymous === "local") await localOf(evidence);
      else if (!token || !bears(evidence, token, "metrics.token")) throw unauthenticated();
    },
    bears,
  };
}
