import * as z from "zod";
import { messageOf, TeamError } from "../../core/errors.ts";
import { Retryable, retry, retryAfterMs } from "../../core/retry.ts";
import type { Hit, Provider } from "./provider.ts";
import { searxng } from "./searxng.ts";
import type { SearchSettings } from "./settings.ts";
import { tavily } from "./tavily.ts";

/** Tavily refuses a query of 400 characters or more. */
const MAX_QUERY_CHARS = 399;
const RETRY = { retries: 2, firstMs: 250, maxMs: 2000, maxRetryAfterMs: 10_000 };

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
  const bounded = timeoutMs > 0 ? AbortSignal.any([signal, AbortSignal.timeout(timeoutMs)]) : signal;
  const response = await fetch(url, { ...init, signal: bounded });
  const { ok, status, headers } = response;
  if (ok) return provider.hits(await response.json(), headers);
  const said = refusal.safeParse(await response.json().catch(() => undefined)).data?.detail.error;
  const why = `HTTP ${status}${said ? `, ${said.slice(0, 200)}` : ""}`;
  const error = failed(provider, why, status === 429 || status >= 500, provider.remedy(status));
  throw error.transient ? new Retryable(error, retryAfterMs(headers.get("retry-after"))) : error;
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
    const hits = await retry(() => send(provider, shortened(query), settings.timeout, signal), RETRY, signal);
    return hits.filter(({ url }) => /^https?:\/\//i.test(url) && URL.canParse(url)).slice(0, settings.max_results);
  } catch (error) {
    signal.throwIfAborted();
    throw error instanceof TeamError ? error : failed(provider, causeOf(error), true);
  }
}
