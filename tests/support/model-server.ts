import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export type Answer =
  | string
  | {
      text?: string;
      toolCalls?: { name: string; input: object }[];
      finish?: string;
      /** Refuses the request with this HTTP status. */
      status?: number;
      headers?: Record<string, string>;
      /** Drops the connection after the text. */
      breakOff?: boolean;
    };

export interface ModelServer {
  /** For a team file's `model`. A token costs $1 a million in, and $2 out. */
  model: { name: string; url: string; price: { input: number; output: number } };
  requests: any[];
  /** What it answered and so would charge for. A token is a word out, or four characters in. */
  counted: { modelCalls: number; inputTokens: number; outputTokens: number };
  /** How many requests the client gave up on. */
  aborted: number;
}

/** A Chat Completions server on loopback, for the real OpenAI client. It obeys `max_tokens`. */
export async function modelServer(
  answer: (request: any, turn: number) => Answer | Promise<Answer>,
): Promise<ModelServer> {
  const state = { requests: [] as any[], counted: { modelCalls: 0, inputTokens: 0, outputTokens: 0 }, aborted: 0 };
  const server = createServer(async (request, response) => {
    const body: any = await json(request);
    response.on("close", () => {
      if (!response.writableEnded) state.aborted += 1;
    });
    const given = await answer(body, state.requests.push({ ...body, headers: request.headers }));
    const {
      text = "",
      toolCalls,
      finish,
      status,
      headers,
      breakOff,
    } = typeof given === "string" ? ({ text: given } as Exclude<Answer, string>) : given;
    if (status) {
      response.writeHead(status, { "content-type": "application/json", ...headers });
      return void response.end(JSON.stringify({ error: { message: text || "refused" } }));
    }
    const all = text.match(/\s*\S+\s*/g) ?? [];
    const words = all.slice(0, body.max_tokens ?? body.max_completion_tokens);
    const usage = {
      prompt_tokens: Math.ceil(JSON.stringify(body.messages).length / 4),
      completion_tokens: words.length,
    };
    state.counted.modelCalls += 1;
    state.counted.inputTokens += usage.prompt_tokens;
    state.counted.outputTokens += usage.completion_tokens;
    const send = (chunk: object) =>
      response.write(
        `data: ${JSON.stringify({ id: `reply-${state.counted.modelCalls}`, model: body.model, ...chunk })}\n\n`,
      );
    const delta = (content: object, reason: string | null = null) =>
      send({ choices: [{ index: 0, delta: { role: "assistant", ...content }, finish_reason: reason }] });
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const word of words) delta({ content: word });
    if (breakOff) return void response.write("", () => response.destroy());
    for (const [index, { name, input }] of (toolCalls ?? []).entries()) {
      const id = `call_${state.requests.length}_${index}`;
      delta({ tool_calls: [{ index, id, type: "function", function: { name, arguments: JSON.stringify(input) } }] });
    }
    delta({}, finish ?? (words.length < all.length ? "length" : toolCalls ? "tool_calls" : "stop"));
    send({ choices: [], usage: { ...usage, total_tokens: usage.prompt_tokens + usage.completion_tokens } });
    response.end("data: [DONE]\n\n");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  return Object.assign(state, { model: { name: "openai/scripted", url, price: { input: 1, output: 2 } } });
}
