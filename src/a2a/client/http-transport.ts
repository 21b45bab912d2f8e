import type { IncomingMessage } from "node:http";
import { createParser } from "eventsource-parser";
import { retryAfterMs } from "../../core/retry.ts";
import { httpFailure, isTurnedAway, protocolViolation } from "./failures.ts";
import { type HttpRequest, parseJson, readChunks, readJson, type Sender } from "./http.ts";
import { isStreaming, type OnResult, type Operation, type Transport } from "./transport.ts";

/** An operation as JSON-RPC or REST puts it. */
export interface BoundRequest extends HttpRequest {
  /** The result in a body or an event, or undefined if there is none. Throws the error that it holds. */
  unwrap(json: unknown, status: number): unknown;
}

export type Binding = (operation: Operation) => BoundRequest;

interface Options {
  peer: string;
  send: Sender;
  /** For one answer, or all the events of one stream. */
  maxBytes: number;
}

const HEARTBEAT = /^(ping|heartbeat|keep-?alive)$/i;

export function httpTransport(binding: Binding, options: Options): Transport<unknown> {
  const { peer, send } = options;
  return async (operation, exchange, onResult) => {
    const request = binding(operation);
    request.headers.accept = isStreaming(operation) ? "text/event-stream" : "application/json";
    exchange.turnedAway = false;
    const response = await send(request, exchange);
    const { statusCode: status = 0, headers } = response;
    exchange.retryAfterMs = retryAfterMs(headers["retry-after"]);
    exchange.turnedAway = isTurnedAway(status, headers);
    if (status < 300 && /text\/event-stream/i.test(headers["content-type"] ?? "")) {
      return readEvents(response, options, (data) => {
        const result = request.unwrap(parseJson(data), status);
        if (result === undefined) throw protocolViolation(peer, "sent a stream event with no A2A result");
        return onResult(result);
      });
    }
    const result = request.unwrap(await readJson(response, options), status);
    if (result === undefined || status >= 300) throw httpFailure(peer, status, headers["content-type"]);
    onResult(result);
  };
}

function readEvents(response: IncomingMessage, options: Options, onData: OnResult<string>): Promise<void> {
  let done = false;
  let afterReturn = false;
  const parser = createParser({
    onEvent({ event = "", data }) {
      if (!done && data.trim() !== "" && data !== "[DONE]" && !HEARTBEAT.test(event)) done = onData(data);
    },
  });
  return readChunks(response, options, (chunk) => {
    // The parser holds a last CR back in case LF follows, which would keep a stream's last event from us.
    const text = afterReturn && chunk.startsWith("\n") ? chunk.slice(1) : chunk;
    afterReturn = chunk.endsWith("\r");
    parser.feed(afterReturn ? `${text}\n` : text);
    return done;
  });
}
