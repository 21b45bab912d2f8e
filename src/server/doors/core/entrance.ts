/** What every door does with a request before it reads it. */

import type * as z from "zod";
import type { RequestContext } from "../../../a2a/handler.ts";
import { protocolErrorOf } from "../../../a2a/protocol-errors.ts";
import { ANYONE, type RequestCredentials } from "../../../access/clients.ts";
import { TeamError } from "../../../core/errors.ts";
import { ownerOf } from "../../../core/task/owner.ts";
import { eventStream } from "../../a2a/event-stream.ts";
import { refusalHeaders, requestContext } from "../../a2a/exchange.ts";
import { closeIfUnread } from "../../http/body.ts";
import { credentialsOf, type HttpContext, publicError } from "../../http/context.ts";
import type { AgentServices } from "../../services.ts";
import { admitPage, corsHeaders, refuseRebinding } from "./pages.ts";

/** One admitted request. */
export interface Visit {
  c: HttpContext;
  services: AgentServices;
  context: RequestContext;
  owner: string;
  header(name: string): string | undefined;
}

export interface Door {
  answer(visit: Visit): Promise<Response>;
  /** An error in the door's own shape. */
  refuse(error: TeamError, status: number): Response;
  /** What the gate is shown of the request's credentials. */
  shown?(credentials: RequestCredentials, services: AgentServices): RequestCredentials;
}

export async function enter(door: Door, c: HttpContext, services: AgentServices): Promise<Response> {
  const given = credentialsOf(c);
  let headers: Record<string, string> = {};
  let response: Response;
  try {
    const { credentials, listed } = admitPage(c, given, services.slice);
    if (listed) headers = corsHeaders(listed, given);
    if (c.req.method === "OPTIONS") return new Response(null, { status: 204, headers });
    const caller = await services.gate.admit(door.shown?.(credentials, services) ?? credentials);
    // A call that came this way would be outside its run's budget.
    if (caller.kind === "agent") throw new TeamError("forbidden", "The team's agents call each other over A2A only.");
    if (caller === ANYONE) refuseRebinding(c, credentials, services.slice);
    const context = requestContext(c, given, caller);
    response = await door.answer({ c, services, context, owner: ownerOf(caller), header: given.header });
  } catch (thrown) {
    const error = publicError(thrown, services.logger);
    closeIfUnread(c);
    response = door.refuse(error, protocolErrorOf(error).http);
    headers = { ...headers, ...refusalHeaders(error) };
  }
  for (const [name, value] of Object.entries(headers)) response.headers.set(name, value);
  return response;
}

export function parsed<T>(schema: z.ZodType<T>, body: unknown): T {
  const { success, data, error } = schema.safeParse(body);
  if (success) return data;
  const [issue] = error.issues;
  throw new TeamError("invalid_params", `${issue?.path.join(".") || "The request"}: ${issue?.message}.`, {
    hint: "Correct it, and send the request again.",
  });
}

export function onlyBy(method: "GET" | "POST"): Response {
  return new Response(`Use ${method}.`, { status: 405, headers: { allow: method } });
}

/** Server-sent events. A failure after the first of them is told as one more, so that no client takes it for the end. */
export function streamOf(
  { services: { logger, runtime } }: Visit,
  batches: AsyncGenerator<unknown[], void, void>,
  { failure, last }: { failure(error: TeamError): unknown; last?: string },
): Response {
  async function* guarded(): AsyncGenerator<unknown[], void, void> {
    try {
      yield* batches;
    } catch (error) {
      yield [failure(publicError(error, logger))];
    }
  }
  return eventStream(guarded(), (event) => event, { logger, files: runtime.log.files, last });
}
