import type { AgentCard, AgentInterface } from "../../core/task/wire.ts";
import { defined, type Fields, fieldsOf } from "./shape.ts";

/** The `type` of each kind of security scheme before 1.0, and the field that holds it since. */
const SCHEME_FIELDS = new Map<unknown, string>([
  ["apiKey", "apiKeySecurityScheme"],
  ["http", "httpAuthSecurityScheme"],
  ["oauth2", "oauth2SecurityScheme"],
  ["openIdConnect", "openIdConnectSecurityScheme"],
  ["mutualTLS", "mtlsSecurityScheme"],
]);

function mapValues(object: unknown, change: (value: unknown) => unknown): Fields {
  return Object.fromEntries(Object.entries(fieldsOf(object)).map(([key, value]) => [key, change(value)]));
}

function writeScheme(json: unknown): Fields {
  const scheme = fieldsOf(json);
  const [type, field = ""] = [...SCHEME_FIELDS].find(([, name]) => name in scheme) ?? [];
  const { location, ...rest } = fieldsOf(scheme[field]);
  return defined({ ...scheme, type, in: location, ...rest });
}

/** The card with the fields of 0.1 to 0.3 beside those of 1.0. A client of each version ignores the others'. */
export function writeCard(card: AgentCard): AgentCard & Fields {
  const { supportedInterfaces, capabilities, securitySchemes, securityRequirements } = card;
  const interfaces = supportedInterfaces
    .filter(({ protocolVersion }) => protocolVersion === "0.3")
    .map(({ url, protocolBinding }) => ({ url, transport: protocolBinding }));
  const schemes = Object.values(securitySchemes ?? {}).map(writeScheme);
  return defined({
    ...card,
    protocolVersion: "0.3.0",
    url: interfaces[0]?.url,
    preferredTransport: interfaces[0]?.transport,
    additionalInterfaces: interfaces,
    supportsAuthenticatedExtendedCard: capabilities.extendedAgentCard,
    securitySchemes: securitySchemes && mapValues(securitySchemes, writeScheme),
    security: securityRequirements?.map(({ schemes }) => mapValues(schemes, (scopes) => fieldsOf(scopes).list ?? [])),
    authentication: securitySchemes && { schemes: [...new Set(schemes.map(({ scheme, type }) => scheme ?? type))] },
  });
}

/**
 * A card with no version is from 0.1 or early 0.2, and only a request tells which. Unless it has 0.1's own
 * `authentication`, it gets an interface of each version, the newer first. 0.2 is given as 0.3, whose form it shares.
 */
function readInterfaces(card: Fields): AgentInterface[] {
  const { url, preferredTransport = "JSONRPC", additionalInterfaces: others, protocolVersion, authentication } = card;
  const unversioned = authentication && !card.securitySchemes ? ["0.1", "0.3"] : ["0.3", "0.1"];
  const listed = [{ url, transport: preferredTransport }, ...(Array.isArray(others) ? others.map(fieldsOf) : [])];
  const interfaces = listed.flatMap(({ url, transport }) => {
    if (typeof url !== "string" || typeof transport !== "string") return [];
    const stated = typeof protocolVersion === "string" && protocolVersion.startsWith("0.1") ? "0.1" : "0.3";
    const versions = protocolVersion === undefined && transport === "JSONRPC" ? unversioned : [stated];
    return versions.map((version) => ({ url, protocolBinding: transport, protocolVersion: version }));
  });
  return [...new Map(interfaces.map((entry) => [JSON.stringify(entry), entry])).values()];
}

/** What a caller needs of a card of any version, under the names of 1.0. */
export function readCard(json: unknown): Fields {
  const card = fieldsOf(json);
  const { name, description, skills, supportedInterfaces: listed } = card;
  return {
    name,
    description,
    skills,
    supportedInterfaces: Array.isArray(listed) && listed.length > 0 ? listed : readInterfaces(card),
    capabilities: { extendedAgentCard: card.supportsAuthenticatedExtendedCard, ...fieldsOf(card.capabilities) },
  };
}
