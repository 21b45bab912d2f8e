import type { Slice } from "../config/slice.ts";
import { TeamError } from "../core/errors.ts";
import type { Caller } from "../core/owner.ts";
import { audienceOf, tokenVerifier } from "./agent-token.ts";
import { bearerOf, clientAuthenticator, type Evidence, unauthenticated } from "./clients.ts";
import type { AccessGrant } from "./grant.ts";
import { OPERATOR } from "./keys.ts";
import { type Security, securityOf } from "./security-schemes.ts";

/** Decides who gets in to one agent. Each method throws `unauthenticated` or `forbidden`. */
export interface Gate {
  readonly security: Security;
  admit(evidence: Evidence): Promise<Caller>;
  admitOperator(evidence: Evidence): Promise<void>;
}

export function createGate({ team, name, settings }: Slice, grant: AccessGrant): Gate {
  const audience = audienceOf(team, name);
  const agentOf = tokenVerifier(grant.callers, audience);
  const operatorOf = tokenVerifier({ [OPERATOR]: grant.operatorKey }, audience);
  const clientOf = clientAuthenticator(settings.expose ? grant.clients : { ...grant.clients, anonymous: undefined });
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
  };
}
