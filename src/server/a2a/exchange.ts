/** What the two HTTP bindings of A2A read from a request, and the headers that both answer with. */

import type { RequestContext } from "../../a2a/handler.ts";
import type { OperationResult } from "../../a2a/operations.ts";
import { type FileSource, jsonPieces } from "../../a2a/outgoing-json.ts";
import { protocolErrorOf } from "../../a2a/protocol-errors.ts";
import type { RequestCredentials } from "../../access/clients.ts";
import { hasCode, TeamError } from "../../core/errors.ts";
import type { Caller } from "../../core/task/owner.ts";
import { EXTENSION } from "../../core/task/wire.ts";
import { readJson } from "../http/body.ts";
import { type HttpContext, onDisconnect } from "../http/context.ts";
import type { AgentServices } from "../services.ts";
import { eventStream } from "./event-stream.ts";

export function askedVersion(c: HttpContext, credentials: RequestCredentials): string | undefined {
  return credentials.header("a2a-version") ?? c.req.query("A2A-Version") ?? c.req.query("a2a-version");
}

export function requestContext(c: HttpContext, credentials: RequestCredentials, caller: Caller): RequestContext {
  return {
    caller,
    traceparent: credentials.header("traceparent"),
    onDisconnect: (listener) => onDisconnect(c, listener),
  };
}

/** JSON is taken under any content type, since `curl -d` and `fetch` both label it wrongly by default. */
export function readBody(c: HttpContext): Promise<unknown> {
  return readJson(c).catch((error: unknown) => {
    const type = c.req.header("content-type") ?? "json";
    if (!hasCode(error, "parse_error") || /json|urlencoded/i.test(type)) throw error;
    throw new TeamError("content_type_not_supported", `The body is ${type.slice(0, 100)}, not JSON.`, {
      hint: "Send one JSON object, as application/json.",
    });
  });
}

/** An answer, whose files are read only as fast as the caller takes them. */
export function jsonResponse(value: unknown, files: FileSource, headers: Record<string, string>): Response {
  const json = jsonPieces(value, files);
  if (typeof json === "string") return new Response(json, { headers });
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const next = await json.next();
      if (next.done) controller.close();
      else controller.enqueue(Buffer.from(next.value));
    },
  });
  return new Response(body, { headers });
}

/** One JSON value or a stream of them, each as `frame` wraps it. */
export function respond(
  answer: OperationResult,
  { logger, runtime }: AgentServices,
  credentials: RequestCredentials,
  headers: Record<string, string>,
  frame = (value: unknown): unknown => value,
): Response {
  const { files } = runtime.log;
  const response =
    "result" in answer
      ? jsonResponse(frame(answer.result), files, headers)
      : eventStream(answer.updates, frame, { logger, files });
  // Tells a caller that asked for our extension that it is in use.
  for (const name of ["a2a-extensions", "x-a2a-extensions"]) {
    if (credentials.header(name)?.includes(EXTENSION)) response.headers.set(name, EXTENSION);
  }
  return response;
}

export function refusalHeaders(error: TeamError): Record<string, string> {
  if (protocolErrorOf(error).http === 401) return { "www-authenticate": "Bearer" };
  return error.retryAfterS === undefined ? {} : { "retry-after": String(error.retryAfterS) };
}
