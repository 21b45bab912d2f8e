import * as z from "zod";
import { messageOf, TeamError } from "../../core/errors.ts";
import { backoffMs, sleep } from "../../core/waiting.ts";
import type { Hit, Provider } from "./provider.ts";
import { searxng } from "./searxng.ts";
import type { SearchSettings } from "./settings.ts";
import { tavily } from "./tavily.ts";

/** Tavily refuses a query of 400 characters or more. */
const MAX_QUERY_CHARS = 399;
const RETRIES = 2;
const MAX_RETRY_AFTER_MS = 10_000;

const refusal = z.object({ detail: z.object({ error: z.string() }) });

/** A long request is mostly background, so its questions are kept before the rest. */
export function shortened(text: string): string {
  const whole = text.replace(/\s+/g, " ").trim();
  if (whole.length <= MAX_QUERY_CHARS) return whole;
  const sentences = whole.split(/(?<=[.!?。？]) /);
  const asks = (sentence: string): boolean => /[?？]$/.test(sentence);
  const ordered = [...sentences.filter(asks), ...sentences.filter((sentence) => !asks(sentence))].join(" ");
  return ordered.slice(0, MAX_QUERY_CHARS).replace(/ \S{0,40}$|\p{Surrogate}$/u, "");
}

function failed({ name }: Provider, why: string, transient: boolean, hint?: string): TeamError {
  return new TeamError("search_failed", `The search at ${name} failed: ${why.replace(/\.$/, "")}.`, {
    hint: hint ?? "Check search.url in the team file, and the service's status.",
    transient,
  });
}

async function send(provider: Provider, query: string, timeoutMs: number, signal: AbortSignal): Promise<Hit[]> {
  const { url, init } = provider.request(query);
  for (let failures = 0; ; failures += 1) {
    const bounded = timeoutMs > 0 ? AbortSignal.any([signal, AbortSignal.timeout(timeoutMs)]) : signal;
    const response = await fetch(url, { ...init, signal: bounded });
    if (response.ok) return provider.hits(await response.json(), response.headers);
    const { status, headers } = response;
    const said = refusal.safeParse(await response.json().catch(() => undefined)).data?.detail.error;
    const transient = status === 429 || status >= 500;
    const waitMs = Number(headers.get("retry-after")) * 1000 || backoffMs(failures, 250, 2000);
    if (!transient || failures >= RETRIES || waitMs > MAX_RETRY_AFTER_MS) {
      const why = `HTTP ${status}${said ? `, ${said.slice(0, 200)}` : ""}`;
      throw failed(provider, why, transient, provider.remedy(status));
    }
    await sleep(waitMs, signal);
  }
}

function causeOf(error: unknown): string {
  if (error instanceof SyntaxError || error instanceof z.ZodError) return "its answer is not a list of results";
  if (error instanceof Error && error.name === "TimeoutError") return "it did not answer in time";
  return messageOf((error instanceof Error && error.cause) || error) || "it cannot be reached";
}

/** An empty list means that nothing was found. Every failure throws `search_failed`. */
export async function searchWeb(settings: SearchSettings, query: string, signal: AbortSignal): Promise<Hit[]> {
  const provider = settings.provider === "tavily" ? tavily(settings) : searxng(settings);
  try {
    const hits = await send(provider, shortened(query), settings.timeout, signal);
    return hits.filter(({ url }) => /^https?:\/\//i.test(url) && URL.canParse(url)).slice(0, settings.max_results);
  } catch (error) {
    signal.throwIfAborted();
    throw error instanceof TeamError ? error : failed(provider, causeOf(error), true);
  }
}
