/** MCP's two eras. Since 2026-07-28 each request says what its client can do; before, a session did. */

import { randomUUID } from "node:crypto";
import { protocolErrorOf, type RpcError } from "../../../a2a/protocol-errors.ts";
import type { TeamError } from "../../../core/errors.ts";
import { isObject } from "../../../core/json.ts";

export const MODERN = "2026-07-28";
const LEGACY = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];
export const VERSIONS: readonly string[] = [MODERN, ...LEGACY];

const META = "io.modelcontextprotocol/";
export const SERVER_INFO: string = `${META}serverInfo`;

export interface Client {
  version: string;
  /** It can put a form to its person. */
  elicits: boolean;
  session?: string | undefined;
}

export interface RpcMessage {
  id?: string | number | null | undefined;
  method?: string | undefined;
  params?: Record<string, unknown> | undefined;
}

export function metaOf({ params }: RpcMessage): Record<string, unknown> {
  return isObject(params?._meta) ? params._meta : {};
}

function showsForms(capabilities: unknown): boolean {
  const elicitation = isObject(capabilities) && capabilities.elicitation;
  return isObject(elicitation) && ("form" in elicitation || !("url" in elicitation));
}

/** All that a session has is in its id, so any replica can serve it, and a restart ends none. It grants nothing. */
export function newSession({ params }: RpcMessage): Client & { session: string } {
  const version = LEGACY.find((known) => known === params?.protocolVersion) ?? "2025-11-25";
  const elicits = showsForms(params?.capabilities);
  return { version, elicits, session: `${version}.${elicits ? "forms" : "plain"}.${randomUUID()}` };
}

function encodedName(name: string): string {
  return /^[!-~]+$/.test(name) && !name.startsWith("=?") ? name : `=?base64?${Buffer.from(name).toString("base64")}?=`;
}

/** The headers that must repeat a modern request's body. Undefined for a message of the earlier era. */
export function mirroredHeaders(message: RpcMessage): Record<string, string> | undefined {
  const version = metaOf(message)[`${META}protocolVersion`];
  if (typeof version !== "string") return undefined;
  const name = message.method === "tools/call" && message.params?.name;
  return {
    "mcp-protocol-version": encodedName(version),
    "mcp-method": encodedName(message.method ?? ""),
    ...(typeof name === "string" && { "mcp-name": encodedName(name) }),
  };
}

function decoded(value: string | undefined): string | undefined {
  const [, base64] = /^=\?base64\?(.*)\?=$/.exec(value ?? "") ?? [];
  return base64 === undefined ? value : Buffer.from(base64, "base64").toString();
}

/** Who sent a message, or the error that it gets with a 400. */
export function clientOf(message: RpcMessage, header: (name: string) => string | undefined): Client | RpcError {
  const mirrored = mirroredHeaders(message);
  for (const [name, value] of Object.entries(mirrored ?? {})) {
    if (decoded(header(name)) !== decoded(value))
      return { code: -32020, message: `The header ${name} does not match the body.` };
  }
  const session = header("mcp-session-id");
  const [negotiated, forms] = session?.split(".") ?? [];
  const version = header("mcp-protocol-version") ?? LEGACY.find((known) => known === negotiated) ?? "2025-03-26";
  if (!VERSIONS.includes(version)) {
    return { code: -32022, message: "Unsupported protocol version", data: { supported: VERSIONS, requested: version } };
  }
  if (version !== MODERN) return { version, elicits: forms === "forms", session };
  const capabilities = metaOf(message)[`${META}clientCapabilities`];
  if (message.id === undefined || (mirrored && isObject(capabilities)))
    return { version, elicits: showsForms(capabilities) };
  return { code: -32602, message: `params._meta needs ${META}protocolVersion and ${META}clientCapabilities.` };
}

export function rpcErrorOf(error: TeamError): RpcError {
  const { rpc, http } = protocolErrorOf(error);
  // The codes that A2A adds to JSON-RPC's mean other things here.
  const isShared = rpc <= -32600 || rpc === -http;
  const message = [error.message, error.hint].filter(Boolean).join(" ");
  return { code: isShared ? rpc : -32602, message, data: { code: error.code } };
}

export function resultMessage(id: RpcMessage["id"], { version }: Client, result: object): object {
  return { jsonrpc: "2.0", id, result: version === MODERN ? { resultType: "complete", ...result } : result };
}

export function errorMessage(id: RpcMessage["id"], error: RpcError): object {
  return { jsonrpc: "2.0", id: id ?? undefined, error };
}
