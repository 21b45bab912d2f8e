/** Passes A2A requests on to an agent with the person's own credentials, so that it decides what is theirs. */

import type { IncomingMessage } from "node:http";
import { type OriginAccess, readText, send } from "../../a2a/client/http.ts";
import { idOf } from "../../a2a/json-rpc.ts";
import { fromRpcError, rpcErrorOf } from "../../a2a/protocol-errors.ts";
import { TeamError } from "../../core/errors.ts";
import { isObject } from "../../core/json.ts";
import type { Caller } from "../../core/task/owner.ts";
import { RemoteTask } from "../../core/task/remote-task.ts";
import { abortable, ignore } from "../../core/waiting.ts";
import { readJson } from "../http/body.ts";
import { type HttpContext, onDisconnect } from "../http/context.ts";

export interface AgentAddress extends Pick<OriginAccess, "tls" | "portKeys"> {
  url: string;
}

/** An agent at which runs begin. */
export interface Entry extends AgentAddress {
  name: string;
  /** The token that stands for a caller whom only the console can recognise. */
  tokenFor(caller: Caller): string | undefined;
}

export interface Entries {
  entry: Entry;
  /** The other agents, at which triggers start runs for this person. */
  triggeredFor(person: string): Entry[];
}

const LOOK_TIMEOUT_MS = 3000;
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

async function call<Result>(
  c: HttpContext,
  entry: Entry,
  caller: Caller,
  method: string,
  params: object,
): Promise<Result> {
  const text = await forward(c, entry, caller, { jsonrpc: "2.0", id: 1, method, params })
    .then(readText)
    .catch(() => Promise.reject(entryDown()));
  const { result, error } = JSON.parse(text);
  if (error) throw fromRpcError(entry.name, error);
  return result;
}

/** The agent that has the run or the conversation which a request's `params` name, and otherwise the entry. */
async function homeOf(c: HttpContext, entries: Entries, caller: Caller, params: unknown): Promise<Entry> {
  const { id, message } = isObject(params) ? params : {};
  const { taskId = id, contextId } = isObject(message) ? message : {};
  async function isAt(agent: Entry): Promise<boolean> {
    if (taskId) return isObject(await call(c, agent, caller, "GetTask", { id: taskId, historyLength: 0 }));
    const query = { contextId, pageSize: 1, historyLength: 0 };
    return (await call<{ totalSize: number }>(c, agent, caller, "ListTasks", query)).totalSize > 0;
  }
  for (const agent of taskId || contextId ? entries.triggeredFor(caller.person) : []) {
    if (await abortable(isAt(agent), AbortSignal.timeout(LOOK_TIMEOUT_MS)).catch(ignore)) return agent;
  }
  return entries.entry;
}

export async function relay(c: HttpContext, entries: Entries, caller: Caller): Promise<Response> {
  const request = await readJson(c);
  const entry = await homeOf(c, entries, caller, isObject(request) && request.params);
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
export async function readRun(c: HttpContext, entries: Entries, caller: Caller, id: string): Promise<RemoteTask> {
  const home = await homeOf(c, entries, caller, { id });
  return new RemoteTask({ task: await call(c, home, caller, "GetTask", { id }) });
}
