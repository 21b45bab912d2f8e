/** An agent as an MCP server, over Streamable HTTP. */

import * as z from "zod";
import { TeamError } from "../../../core/errors.ts";
import { readBody } from "../../a2a/exchange.ts";
import { publicError } from "../../http/context.ts";
import { type Door, onlyBy, type Visit } from "../core/entrance.ts";
import { callTool } from "./call.ts";
import { cancelCall } from "./cancellation.ts";
import { submitForm } from "./elicitation.ts";
import {
  type Client,
  clientOf,
  errorMessage,
  MODERN,
  newSession,
  type RpcMessage,
  resultMessage,
  rpcErrorOf,
  SERVER_INFO,
  VERSIONS,
} from "./protocol.ts";
import { toolsOf } from "./tools.ts";

/** Private, since the tools include the skills that only the extended card has. */
const CACHING = { ttlMs: 60_000, cacheScope: "private" };

const envelope = z
  .object({
    jsonrpc: z.literal("2.0"),
    id: z.union([z.string(), z.number()]).optional(),
    method: z.string().optional(),
    params: z.record(z.string(), z.unknown()).optional(),
    result: z.unknown().optional(),
  })
  .refine(({ id, method }) => id !== undefined || method !== undefined);

function about({ services }: Visit): { serverInfo: object; capabilities: object; instructions: string } {
  const { name, version, description } = services.extendedCard;
  return { serverInfo: { name, version }, capabilities: { tools: {} }, instructions: description };
}

function initialize(visit: Visit, request: RpcMessage): Response {
  const client = newSession(request);
  const result = resultMessage(request.id, client, { protocolVersion: client.version, ...about(visit) });
  return Response.json(result, { headers: { "mcp-session-id": client.session } });
}

async function answerRequest(visit: Visit, client: Client, request: RpcMessage): Promise<Response> {
  const { id, method } = request;
  const isModern = client.version === MODERN;
  const answer = (result: object): Response => Response.json(resultMessage(id, client, result));
  if (method === "tools/call") return callTool(visit, client, request);
  if (method === "tools/list") {
    const tools = [...toolsOf(visit).values()].map(({ definition }) => definition);
    return answer({ tools, ...(isModern && CACHING) });
  }
  if (method === "server/discover" && isModern) {
    const { serverInfo, ...rest } = about(visit);
    return answer({ supportedVersions: VERSIONS, ...rest, ...CACHING, _meta: { [SERVER_INFO]: serverInfo } });
  }
  if (method === "ping" && !isModern) return answer({});
  // In the earlier era, a 404 says that the session has ended.
  return Response.json(errorMessage(id, { code: -32601, message: "Method not found" }), {
    status: isModern ? 404 : 200,
  });
}

async function answerMessage(visit: Visit): Promise<Response> {
  const message = envelope.safeParse(await readBody(visit.c)).data;
  if (!message) {
    throw new TeamError("invalid_request", "The body is not a JSON-RPC 2.0 message.", {
      hint: "Send one message in each request.",
    });
  }
  const { id, method, params, result } = message;
  if (method === "initialize") return initialize(visit, message);
  const client = clientOf(message, visit.header);
  if ("code" in client) return Response.json(errorMessage(id, client), { status: 400 });
  if (id !== undefined && method !== undefined) {
    return answerRequest(visit, client, message).catch((error: unknown) =>
      Response.json(errorMessage(id, rpcErrorOf(publicError(error, visit.services.logger)))),
    );
  }
  // A response is to a form, whose id is its run's handle.
  if (id !== undefined) await submitForm(visit, String(id), result);
  else if (method === "notifications/cancelled") await cancelCall(visit, client, params?.requestId);
  return new Response(null, { status: 202 });
}

export const door: Door = {
  // No stream stands by itself, and a session holds nothing to delete.
  answer: async (visit) => (visit.c.req.method === "POST" ? answerMessage(visit) : onlyBy("POST")),
  refuse: (error, status) =>
    Response.json(errorMessage(undefined, rpcErrorOf(error)), { status: status === 404 ? 400 : status }),
};
