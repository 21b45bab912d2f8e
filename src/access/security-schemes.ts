import type { AgentSettings } from "../config/schema.ts";
import type { AgentCard } from "../core/task/wire.ts";
import { discoveryUrl } from "./discovery.ts";
import type { Admission } from "./grant.ts";
import { systemNamesSocketOwners } from "./socket-owner.ts";

export type Security = Pick<AgentCard, "securitySchemes" | "securityRequirements">;

type Scheme = { id: string; scheme: Record<string, unknown>; scopes?: string[] };

const BEARER: Scheme = { id: "bearer", scheme: { httpAuthSecurityScheme: { scheme: "Bearer" } } };
const API_KEY: Scheme = { id: "apiKey", scheme: { apiKeySecurityScheme: { location: "header", name: "X-API-Key" } } };
const CERTIFICATE: Scheme = { id: "mtls", scheme: { mtlsSecurityScheme: { description: "A client certificate" } } };
const LOCAL_TOKEN: Scheme = {
  id: "local",
  scheme: {
    httpAuthSecurityScheme: {
      scheme: "Bearer",
      description:
        "For the account that started the team: the file `token` in its state folder. Where credentials are optional, they are so for that account alone.",
    },
  },
};

/** What a card declares: each way in that this agent really has, any one of which is enough. */
export function securityOf({ named, anonymous }: Admission, { expose, tls }: AgentSettings): Security {
  const ofClients = named.flatMap(({ name, oidc, common_name }): Scheme[] => {
    if (common_name) return tls?.client_ca ? [CERTIFICATE] : [];
    if (!oidc) return [BEARER, API_KEY];
    const scheme = { openIdConnectSecurityScheme: { openIdConnectUrl: discoveryUrl(oidc.issuer) } };
    return [{ id: `oidc-${name}`, scheme, scopes: oidc.scope?.split(" ") }];
  });
  if (anonymous === "local") ofClients.push(LOCAL_TOKEN);
  if (expose && anonymous && ofClients.length === 0) return {};
  const isOptional = expose && (anonymous === "anyone" || (anonymous === "local" && systemNamesSocketOwners()));
  // An agent's own token is a bearer token.
  const schemes = expose && ofClients.length > 0 ? [...new Set(ofClients)] : [BEARER];
  const required = schemes.map(({ id, scopes = [] }) => ({ schemes: { [id]: { list: scopes } } }));
  return {
    securitySchemes: Object.fromEntries(schemes.map(({ id, scheme }) => [id, scheme])),
    securityRequirements: isOptional ? [...required, { schemes: {} }] : required,
  };
}
