/** An agent as a model of OpenAI's Chat Completions API. */

import { skillsOf } from "../../../a2a/card.ts";
import { protocolErrorOf } from "../../../a2a/protocol-errors.ts";
import { bearerOf, type RequestCredentials } from "../../../access/clients.ts";
import { TeamError } from "../../../core/errors.ts";
import { sha256 } from "../../../core/ids.ts";
import { readBody } from "../../a2a/exchange.ts";
import type { AgentServices } from "../../services.ts";
import { type Door, onlyBy, parsed, streamOf, type Visit } from "../core/entrance.ts";
import { chunks, completion, errorBody, NO_RETRY } from "./reply.ts";
import { completionRequest, conversationOf } from "./request.ts";
import { runFor } from "./resent.ts";

const STARTED_S = Math.floor(performance.timeOrigin / 1000);

function requireModel({ slice }: AgentServices, model: string): void {
  if (model === slice.name) return;
  throw new TeamError("model_not_found", `There is no model "${model.slice(0, 100)}" here.`, {
    hint: `Use "${slice.name}", the name of the agent at this address.`,
  });
}

function models({ c, services }: Visit): Response {
  const { name, team } = services.slice;
  const model = { id: name, object: "model", created: STARTED_S, owned_by: team };
  const named = c.req.param("model");
  if (named !== undefined) requireModel(services, named);
  return Response.json(named === undefined ? { object: "list", data: [model] } : model);
}

async function complete(visit: Visit): Promise<Response> {
  const { c, services } = visit;
  const request = parsed(completionRequest, await readBody(c));
  requireModel(services, request.model);
  const asJson = (request.response_format?.type ?? "text") !== "text";
  if (asJson && !skillsOf(services.extendedCard).some(({ output }) => output)) {
    throw new TeamError("invalid_params", `response_format: ${services.slice.name} does not answer with data.`, {
      hint: "Leave it out, or give the agent an `output` schema.",
    });
  }
  const run = await runFor(visit, conversationOf(request), request.user ?? "");
  if (!request.stream) return completion(visit, run, asJson);
  return streamOf(visit, chunks(visit, run, { asJson, withUsage: !!request.stream_options?.include_usage }), {
    failure: (error) => errorBody(error, protocolErrorOf(error).http),
    last: "[DONE]",
  });
}

/** These clients insist on sending a key. Where there are no `clients`, one that is made up counts as none. */
function shown(credentials: RequestCredentials, { grant: { clients } }: AgentServices): RequestCredentials {
  const key = clients.named.length === 0 && bearerOf(credentials);
  if (!key || clients.localDigests.includes(sha256(key))) return credentials;
  return { ...credentials, header: (name) => (name === "authorization" ? undefined : credentials.header(name)) };
}

export const door: Door = {
  shown,
  async answer(visit) {
    const { method, path } = visit.c.req;
    if (path.endsWith("/chat/completions")) return method === "POST" ? complete(visit) : onlyBy("POST");
    if (path.includes("/models")) return method === "GET" ? models(visit) : onlyBy("GET");
    throw new TeamError("method_not_found", `${path} is not served here.`, {
      hint: "Use Chat Completions: `client.chat.completions.create`, or `openai.chat(MODEL)` in the AI SDK.",
    });
  },
  refuse(error, usual) {
    const status = error.code === "model_not_found" ? 404 : usual;
    return Response.json(errorBody(error, status), {
      status,
      headers: error.code === "quota_exceeded" ? NO_RETRY : {},
    });
  },
};
