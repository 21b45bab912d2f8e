// Stand-ins for each provider's API, for its real client. Each reasons, signs its reasoning, and refuses what the
// provider is documented or reported to refuse.

import { onTestFinished, vi } from "vitest";
import { localServer } from "../local-server.ts";
import { anthropic } from "./anthropic.ts";
import { must, type Seen, type Turn } from "./api.ts";
import { compatible } from "./compatible.ts";
import { google } from "./google.ts";
import { ollama } from "./ollama.ts";
import { openai } from "./openai.ts";

const APIS = { openai, compatible, anthropic, google, ollama };

export type ProviderName = keyof typeof APIS;

export const PROVIDERS = Object.keys(APIS) as ProviderName[];

export function eventStream(events: object[]): Response {
  const body = events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");
  return new Response(body, { headers: { "content-type": "text/event-stream" } });
}

/** Gives these replies in order, to the requests that it does not refuse. A function may alter a reply's events. */
export async function providerServer(
  provider: ProviderName,
  replies: (Turn | Response | ((events: (turn: Turn) => object[]) => object[]))[],
) {
  const api = APIS[provider];
  const seen: Seen[] = [];
  const refusals: string[] = [];
  const origin = await localServer(async (request) => {
    const body: any = await request.json();
    try {
      must(
        api.path.test(new URL(request.url).pathname),
        `This model is only supported in ${api.path.source.replace(/[\\^$]/g, "")}.`,
      );
      seen.push({ body, ...api.read(body) });
    } catch (error) {
      const { message } = error as Error;
      refusals.push(message);
      return Response.json({ error: provider === "ollama" ? message : { message } }, { status: 400 });
    }
    const reply = replies[seen.length - 1]!;
    if (reply instanceof Response) return reply;
    const eventsOf = (turn: Turn) => api.events(turn, seen.length);
    const events = typeof reply === "function" ? reply(eventsOf) : eventsOf(reply);
    return provider === "ollama"
      ? new Response(events.map((event) => `${JSON.stringify(event)}\n`).join(""))
      : eventStream(events);
  });
  const url = api.name.startsWith("openai/") ? `${origin}/v1` : origin;
  // OpenAI's own API is the one that a model with no `url` reaches, so its client's default address is moved.
  if (provider === "openai") {
    vi.stubEnv("OPENAI_BASE_URL", url);
    onTestFinished(() => void vi.unstubAllEnvs());
  }
  const model = { name: api.name, key: "a-test-key", ...(provider !== "openai" && { url }) };
  return { model, url, seen, refusals };
}
