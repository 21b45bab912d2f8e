/** Passes A2A requests on to the entry agent with the person's own credentials, so that it decides what is theirs. */

import type { IncomingMessage } from "node:http";
import { type OriginAccess, readText, send } from "../../a2a/client/http.ts";
import { idOf } from "../../a2a/json-rpc.ts";
import { fromRpcError, rpcErrorOf } from "../../a2a/protocol-errors.ts";
import { TeamError } from "../../core/errors.ts";
import type { Caller } from "../../core/task/owner.ts";
import { RemoteTask } from "../../core/task/remote-task.ts";
import { readJson } from "../http/body.ts";
import { type HttpContext, onDisconnect } from "../http/context.ts";

export interface AgentAddress extends Pick<OriginAccess, "tls" | "portKeys"> {
  url: string;
}

export interface Entry extends AgentAddress {
  /** The token that stands for a caller whom only the console can recognise. */
  tokenFor(caller: Caller): string | undefined;
}

const PASSED_ON = ["authorization", "x-api-key", "a2a-extensions"];
const PASSED_BACK = ["content-type", "retry-after", "www-authenticate", "x-accel-buffering"];

function entryDown(): TeamError {
  return new TeamError("unavailable", "The team's entry agent is not answering.", {
    hint: "It is started again by itself. If this lasts, run `a2a-team status`.",
  });
}

async function forward(c: HttpContext, entry: Entry, caller: Caller, request: unknown): Promise<IncomingMessage> {
  const { url, tls, portKeys } = entry;
  const left = new AbortController();
  onDisconnect(c, () => left.abort());
  const headers: Record<string, string> = { "content-type": "application/json", "a2a-version": "1.0" };
  for (const name of PASSED_ON) {
    const value = c.req.header(name);
    if (value) headers[name] = value;
  }
  const token = entry.tokenFor(caller);
  if (token) headers.authorization = `Bearer ${token}`;
  return send(url, { method: "POST", headers, tls, portKeys, body: JSON.stringify(request), signal: left.signal });
}

/** When the agent dies, the stream ends in good order, and the page subscribes again. */
function untilBroken(response: IncomingMessage): ReadableStream<Uint8Array> {
  const chunks = response[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller) {
      const next = await chunks.next().catch(() => undefined);
      if (next && !next.done) controller.enqueue(next.value);
      else controller.close();
    },
    cancel: () => void response.destroy(),
  });
}

export async function relay(c: HttpContext, entry: Entry, caller: Caller): Promise<Response> {
  const request = await readJson(c);
  try {
    const response = await forward(c, entry, caller, request);
    const headers = new Headers({ "cache-control": "no-store" });
    for (const name of PASSED_BACK) if (response.headers[name]) headers.set(name, String(response.headers[name]));
    const streams = headers.get("content-type")?.startsWith("text/event-stream");
    const body = streams ? untilBroken(response) : await readText(response);
    return new Response(body, { status: response.statusCode, headers });
  } catch {
    return Response.json({ jsonrpc: "2.0", id: idOf(request), error: rpcErrorOf(entryDown()) });
  }
}

/** Throws unless the run is the person's own. */
export async function readRun(c: HttpContext, entry: Entry, caller: Caller, id: string): Promise<RemoteTask> {
  const request = { jsonrpc: "2.0", id: 1, method: "GetTask", params: { id } };
  const text = await forward(c, entry, caller, request)
    .then(readText)
    .catch(() => Promise.reject(entryDown()));
  const { result, error } = JSON.parse(text);
  if (error) throw fromRpcError("The entry agent", error);
  return new RemoteTask({ task: result });
}
