import type { ContentfulStatusCode } from "hono/utils/http-status";
import type { Endpoint } from "../../a2a/handler.ts";
import { dispatch, idOf, parseEnvelope, type RpcId } from "../../a2a/json-rpc.ts";
import { protocolErrorOf, rpcErrorOf } from "../../a2a/protocol-errors.ts";
import { versionOf } from "../../a2a/version.ts";
import { derivedId } from "../../core/ids.ts";
import { closeIfUnread } from "../http/body.ts";
import { type App, credentialsOf, type HttpContext, publicError } from "../http/context.ts";
import type { AgentServices } from "../services.ts";
import { askedVersion, readBody, refusalHeaders, requestContext, respond } from "./exchange.ts";

const CARD_MAX_AGE_S = 300;

export function a2aRoutes(app: App, services: AgentServices, endpoint: Endpoint): void {
  const startedAt = new Date().toUTCString();
  app.on("GET", ["/.well-known/agent-card.json", "/.well-known/agent.json"], async (c) => {
    const isOld = !/^[1-9]/.test(askedVersion(c, credentialsOf(c)) ?? "");
    const card = await endpoint.card("public", isOld);
    const etag = `"${derivedId(card)}"`;
    const headers = {
      etag,
      "cache-control": `max-age=${CARD_MAX_AGE_S}`,
      "last-modified": startedAt,
      vary: "A2A-Version",
    };
    return c.req.header("if-none-match")?.includes(etag) ? c.body(null, 304, headers) : c.json(card, 200, headers);
  });
  app.post("/", (c) => answerRpc(c, services, endpoint));
  app.all("/rest/*", async (c) => (await import("./rest-routes.ts")).answerRest(c, services, endpoint));
}

async function answerRpc(c: HttpContext, services: AgentServices, endpoint: Endpoint): Promise<Response> {
  let id: RpcId = null;
  let isOld = false;
  try {
    const credentials = credentialsOf(c);
    const caller = await services.gate.admit(credentials);
    const body = await readBody(c);
    id = idOf(body);
    const request = parseEnvelope(body);
    isOld = request.method.includes("/");
    const version = versionOf(askedVersion(c, credentials));
    const answer = await dispatch(endpoint, request, version, requestContext(c, credentials, caller));
    const frame = (result: unknown): object => ({ jsonrpc: "2.0", id, result });
    return respond(answer, services, credentials, { "content-type": "application/json" }, frame);
  } catch (thrown) {
    const error = publicError(thrown, services.logger);
    closeIfUnread(c);
    const { rpc, http } = protocolErrorOf(error);
    // JSON-RPC's own errors travel in a 200; ours are about the HTTP request itself.
    const status = (rpc === -http ? http : 200) as ContentfulStatusCode;
    return c.json({ jsonrpc: "2.0", id, error: rpcErrorOf(error, isOld) }, status, refusalHeaders(error));
  }
}
