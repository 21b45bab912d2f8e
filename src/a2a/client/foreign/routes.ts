import { TeamError } from "../../../core/errors.ts";
import type { AgentInterface } from "../../../core/task/wire.ts";
import { quoted } from "../failures.ts";
import type { OriginPolicy } from "./origin-policy.ts";

const VERSIONS = ["1.0", "0.3", "0.1"] as const;
const MAX_INTERFACES = 12;

/** One way to speak to a peer. */
export interface Route {
  url: URL;
  binding: "JSONRPC" | "HTTP+JSON" | "GRPC";
  version: (typeof VERSIONS)[number];
  tenant: string | undefined;
}

const BINDINGS = new Map<string, Route["binding"]>([
  ["", "JSONRPC"],
  ["JSONRPC", "JSONRPC"],
  ["HTTPJSON", "HTTP+JSON"],
  ["REST", "HTTP+JSON"],
  ["GRPC", "GRPC"],
]);

/** Names that mean the server's own machine, which is not ours. */
const ITSELF = /^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;

function versionOf(stated: string): Route["version"] | undefined {
  if (/^v?(1(\.|$)|$)/.test(stated)) return "1.0";
  return /^v?0\.[23]/.test(stated) ? "0.3" : /^v?0\.1/.test(stated) ? "0.1" : undefined;
}

/**
 * Where an interface may really be. A server in a container or behind a proxy seldom knows its public address,
 * so one that served its own well-known card is also tried where that card was found.
 */
function addressesOf(stated: string, binding: Route["binding"], found: URL, origins: OriginPolicy): URL[] {
  const absolute = binding === "GRPC" && !stated.includes("://") ? `${found.protocol}//${stated}` : stated;
  const text = absolute.replace(/^grpc(s?):/, "http$1:");
  if (!URL.canParse(text, found.href)) return [];
  const named = new URL(text, found);
  if (!/^https?:$/.test(named.protocol)) return [];
  if (origins.trusts(named)) return [named];
  if (ITSELF.test(named.hostname)) named.hostname = found.hostname;
  const mount = /^(.*)\/\.well-known\//.exec(found.pathname)?.[1];
  if (binding === "GRPC" || mount === undefined) return [named];
  const path = named.pathname.startsWith(mount) ? named.pathname : mount + named.pathname;
  const beside = Object.assign(new URL(found), { pathname: path, search: named.search });
  return named.hostname === found.hostname ? [beside, named] : [named, beside];
}

/** Before 1.0 JSON-RPC is best, since the official SDKs disagree on how the other bindings encode a file. */
function rankOf({ version, binding }: Route): number {
  return version === "1.0" ? 0 : binding === "JSONRPC" ? 1 : 2;
}

/** The routes to try, best first. Within a rank, the card's own order holds. */
export function routesOf(
  peer: string,
  interfaces: readonly AgentInterface[],
  found: URL,
  origins: OriginPolicy,
): Route[] {
  const stated = interfaces.slice(0, MAX_INTERFACES).flatMap(({ url, protocolBinding, protocolVersion, tenant }) => {
    const binding = BINDINGS.get(protocolBinding.toUpperCase().replace(/[^A-Z]/g, ""));
    const version = versionOf(protocolVersion);
    if (!binding || !version || (version === "0.1" && binding !== "JSONRPC")) return [];
    const addresses = addressesOf(url, binding, found, origins);
    return addresses.map((address): Route => ({ url: address, binding, version, tenant: tenant || undefined }));
  });
  if (stated.length === 0) throw nothingInCommon(peer, interfaces);
  const ranked = stated.toSorted((a, b) => rankOf(a) - rankOf(b));
  // A card can be wrong about its version, and a JSON-RPC server that lacks a method says so and does nothing.
  const guessed = stated.flatMap((route) =>
    route.binding === "JSONRPC" ? VERSIONS.map((version) => ({ ...route, version })) : [],
  );
  return [...new Map([...ranked, ...guessed].map((route) => [JSON.stringify(route), route])).values()];
}

function nothingInCommon(peer: string, interfaces: readonly AgentInterface[]): TeamError {
  const listed = interfaces.map(({ protocolBinding, protocolVersion }) => `${protocolBinding} ${protocolVersion}`);
  const detail = listed.length > 0 ? `it lists ${quoted(listed.join(", "))}` : "it gives no address";
  return new TeamError("version_not_supported", `${peer}'s card offers no way to call it: ${detail}.`, {
    hint: "It must offer JSON-RPC, HTTP+JSON or gRPC at an http(s) address, in A2A 1.x, 0.3, 0.2 or 0.1.",
  });
}
