import type { IncomingMessage } from "node:http";
import { createParser } from "eventsource-parser";
import { TeamError } from "../../core/errors.ts";
import { isObject } from "../../core/json.ts";
import { EXTENSION, type StreamResponse } from "../../core/wire.ts";
import { fromRpcError, type RpcError } from "../protocol-errors.ts";
import { readText, send, type TlsOptions } from "./http.ts";

export interface Exchange {
  headers: Record<string, string>;
  signal: AbortSignal;
}

/** A2A 1.0 over JSON-RPC, one request at a time and with no retries. */
export class JsonRpcTransport {
  readonly #peer: string;
  readonly #url: string;
  readonly #tls: TlsOptions | undefined;

  constructor(peer: string, url: string, tls: TlsOptions | undefined) {
    this.#peer = peer;
    this.#url = url;
    this.#tls = tls;
  }

  async call<Result>(method: string, params: object, exchange: Exchange): Promise<Result> {
    const response = await this.#post(method, params, "application/json", exchange);
    return this.#resultOf(await readText(response), response.statusCode);
  }

  async stream(
    method: string,
    params: object,
    exchange: Exchange,
    /** Returns true to stop reading. */
    onUpdate: (update: StreamResponse) => boolean,
  ): Promise<void> {
    const response = await this.#post(method, params, "text/event-stream", exchange);
    if (!response.headers["content-type"]?.includes("text/event-stream")) {
      onUpdate(this.#resultOf(await readText(response), response.statusCode));
      return;
    }
    let done = false;
    const parser = createParser({
      onEvent: ({ data }) => {
        done ||= onUpdate(this.#resultOf(data, 200));
      },
    });
    for await (const chunk of response.setEncoding("utf8")) {
      parser.feed(chunk);
      // A response that has fully arrived is read to its end, which keeps its connection for the next call.
      if (done && !response.complete) return;
    }
  }

  #post(method: string, params: object, accept: string, { headers, signal }: Exchange): Promise<IncomingMessage> {
    return send(this.#url, {
      method: "POST",
      headers: {
        ...headers,
        accept,
        "content-type": "application/json",
        "a2a-version": "1.0",
        "a2a-extensions": EXTENSION,
      },
      body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }),
      signal,
      tls: this.#tls,
    });
  }

  #resultOf<Result>(text: string, status = 0): Result {
    let body: unknown;
    try {
      body = JSON.parse(text);
    } catch {
      // Reported below, with the HTTP status.
    }
    if (isObject(body) && isObject(body.error)) throw fromRpcError(this.#peer, body.error as RpcError);
    if (isObject(body) && isObject(body.result)) return body.result as Result;
    throw new TeamError("peer_error", `${this.#peer} answered HTTP ${status} with no A2A result.`, {
      hint: "Check that its address is that of an A2A agent.",
      transient: status === 429 || status >= 500,
    });
  }
}
