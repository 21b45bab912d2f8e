import type { Endpoint, RequestContext } from "../../a2a/handler.ts";
import { performOld, performUnversioned } from "../../a2a/legacy/dispatch.ts";
import { OPERATIONS, type OperationResult } from "../../a2a/operations.ts";
import { protocolErrorOf, restErrorOf, rpcErrorOf } from "../../a2a/protocol-errors.ts";
import { type RestCall, restCall } from "../../a2a/rest.ts";
import { unsupportedVersion, versionOf } from "../../a2a/version.ts";
import { closeIfUnread } from "../http/body.ts";
import { credentialsOf, type HttpContext, publicError } from "../http/context.ts";
import type { AgentServices } from "../services.ts";
import { askedVersion, readBody, refusalHeaders, requestContext, respond } from "./exchange.ts";

const A2A_JSON = "application/a2a+json";

/** 0.3 has the same paths as 1.0, under /v1. */
const PREFIX = /^\/rest(\/v1(?=\/))?/;

function perform(
  endpoint: Endpoint,
  { operation, params }: RestCall,
  { isOld, asked }: { isOld: boolean; asked: string | undefined },
  context: RequestContext,
): Promise<OperationResult> {
  const version = versionOf(asked);
  const served = isOld ? "0.3" : "1.0";
  if (version && version !== served) throw unsupportedVersion(version, "1.0 under /rest, 0.3 under /rest/v1");
  if (isOld) return performOld(endpoint, operation, params, { ...context, dialect: { shape: "0.3-rest" } });
  if (version) return OPERATIONS[operation](endpoint, params, context);
  return performUnversioned(endpoint, operation, params, context);
}

export async function answerRest(c: HttpContext, services: AgentServices, endpoint: Endpoint): Promise<Response> {
  const { method, path: pathname } = c.req;
  const { searchParams } = new URL(c.req.url);
  const isOld = PREFIX.exec(pathname)?.[1] !== undefined;
  const credentials = credentialsOf(c);
  const knowsType = ["accept", "content-type"].some((name) => credentials.header(name)?.includes(A2A_JSON));
  const headers = { "content-type": knowsType ? A2A_JSON : "application/json", "cache-control": "no-store" };
  try {
    const context = requestContext(c, credentials, await services.gate.admit(credentials));
    // The path says all that a cancel or a subscription needs, and clients send those with a body or with none.
    const body = method === "POST" && !/(cancel|subscribe)\/?$/.test(pathname) ? await readBody(c) : {};
    const call = restCall(method, pathname.replace(PREFIX, ""), searchParams, body);
    const answer = await perform(endpoint, call, { isOld, asked: askedVersion(c, credentials) }, context);
    return respond(answer, services, credentials, headers);
  } catch (thrown) {
    const error = publicError(thrown, services.logger);
    closeIfUnread(c);
    return new Response(JSON.stringify(isOld ? rpcErrorOf(error, true) : restErrorOf(error)), {
      status: protocolErrorOf(error).http,
      headers: { ...headers, ...refusalHeaders(error) },
    });
  }
}
