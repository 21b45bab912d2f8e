/** Carries MCP messages from standard input to an agent's `/mcp`, and what that answers back. */

import type { IncomingMessage } from "node:http";
import { createParser } from "eventsource-parser";
import { parseJson, readText, send } from "../a2a/client/http.ts";
import { bearer } from "../access/peer-credentials.ts";
import { messageOf, TeamError } from "../core/errors.ts";
import { isObject } from "../core/json.ts";
import { Retryable, retry } from "../core/retry.ts";
import { errorMessage, mirroredHeaders, type RpcMessage, rpcErrorOf } from "../server/doors/mcp/protocol.ts";
import type { Target } from "../team/client/exchange.ts";
import { warn } from "./terminal.ts";

/** Safe, since the agent takes a call that was cut off and is sent again for the same one. */
const RETRIES = { retries: 3, firstMs: 700, maxMs: 3000 };

export interface RelayEnds {
  /** Where the agent is. With `again`, the last address has failed. */
  target(again: boolean): Promise<Target>;
  write(message: object): void;
}

export class McpRelay {
  readonly #ends: RelayEnds;
  /** The requests that wait for their answers. */
  readonly #open = new Map<unknown, { leave: AbortController; isModern: boolean }>();
  #session: Record<string, string> = {};
  #initialized: Promise<void> | undefined;

  constructor(ends: RelayEnds) {
    this.#ends = ends;
  }

  /** Resolves once the line has been dealt with. It never rejects. */
  async receive(line: string): Promise<void> {
    const message = parseJson(line);
    if (!isObject(message)) {
      const code = message === undefined ? -32700 : -32600;
      return this.#ends.write(errorMessage(undefined, { code, message: "Each line must be one JSON-RPC message." }));
    }
    if (message.method === "initialize") this.#initialized = this.#relay(message, line);
    await this.#initialized;
    if (message.method !== "initialize") await this.#relay(message, line);
  }

  async #relay(message: RpcMessage, line: string): Promise<void> {
    const { id, method, params } = message;
    const canceled = method === "notifications/cancelled" ? this.#open.get(params?.requestId) : undefined;
    canceled?.leave.abort();
    // Over HTTP, leaving is how a modern call is canceled.
    if (canceled?.isModern) return;
    const isRequest = id !== undefined && method !== undefined;
    const leave = new AbortController();
    if (isRequest) this.#open.set(id, { leave, isModern: !!mirroredHeaders(message) });
    try {
      await retry((failures) => this.#post(message, line, failures > 0, leave.signal), RETRIES, leave.signal);
    } catch (error) {
      if (leave.signal.aborted) return;
      const said = `The team does not answer: ${messageOf(error)}.`;
      const failure =
        error instanceof TeamError ? error : new TeamError("unavailable", said, { hint: "Run `a2a-team check`." });
      if (isRequest) this.#ends.write(errorMessage(id, rpcErrorOf(failure)));
      else warn(failure.message);
    } finally {
      if (isRequest) this.#open.delete(id);
    }
  }

  async #post(message: RpcMessage, body: string, again: boolean, signal: AbortSignal): Promise<void> {
    try {
      const { url, token, ...trust } = await this.#ends.target(again);
      const types = { "content-type": "application/json", accept: "application/json, text/event-stream" };
      const headers = { ...types, ...bearer(token), ...(mirroredHeaders(message) ?? this.#session) };
      await this.#read(message, await send(`${url}/mcp`, { method: "POST", headers, body, signal, ...trust }));
    } catch (error) {
      throw error instanceof Error ? new Retryable(error) : error;
    }
  }

  async #read({ id, method }: RpcMessage, response: IncomingMessage): Promise<void> {
    const { write } = this.#ends;
    const session = response.headers["mcp-session-id"];
    if (typeof session === "string") this.#session = { "mcp-session-id": session };
    if (response.headers["content-type"]?.startsWith("text/event-stream")) {
      const parser = createParser({ onEvent: ({ data }) => write(JSON.parse(data)) });
      for await (const chunk of response.setEncoding("utf8")) parser.feed(chunk);
      return;
    }
    const answer = parseJson(await readText(response));
    if (response.statusCode === 202) return;
    if (!isObject(answer)) throw new Error(`HTTP ${response.statusCode}`);
    // A request that is refused before it is read gets an error with no id.
    if (id !== undefined && method !== undefined) write({ ...answer, id });
    else warn(messageOf(answer.error));
  }
}
