import * as z from "zod";
import { bearer } from "../../access/peer-credentials.ts";
import type { Slice } from "../../config/slice.ts";
import { messageOf } from "../../core/errors.ts";
import type { Logger } from "../../core/redaction/logger.ts";
import { backoffMs, ignore, sleep } from "../../core/waiting.ts";

const TIMEOUT_MS = 10_000;
const FAREWELL_MS = 1000;
const MAX_RETRY_MS = 5000;
/** Two heartbeats may be lost before the agent drops out. */
const BEATS_PER_TTL = 3;

const accepted = z.object({ ttlMs: z.number().min(100).max(86_400_000) });
const refused = z.object({ error: z.object({ message: z.string(), hint: z.string().default("") }) });

/** Keeps an agent that has `register` registered, whichever side starts first. Returns what ends that. */
export function keepRegistered(
  { name, url, settings, shared }: Slice,
  logger: Logger,
): (isReplaced: boolean) => Promise<void> {
  const { register } = settings;
  if (!register) return async () => {};
  const address = `${register.url.replace(/\/+$/, "")}/registry/${encodeURIComponent(name)}`;
  const headers = { ...bearer(register.token), "content-type": "application/json" };
  const body = JSON.stringify({ url, token: register.client_token });
  const stopping = new AbortController();
  let registered = false;

  async function beat(): Promise<number> {
    const signal = AbortSignal.any([stopping.signal, AbortSignal.timeout(TIMEOUT_MS)]);
    const response = await fetch(address, { method: "PUT", headers, body, signal, redirect: "error" });
    const answer: unknown = await response.json().catch(ignore);
    const ttlMs = accepted.safeParse(answer).data?.ttlMs;
    if (response.ok && ttlMs) return ttlMs;
    const error = refused.safeParse(answer).data?.error;
    throw new Error(
      error ? `${error.message} ${error.hint}` : `HTTP ${response.status}. Check that it has a \`registry\`.`,
    );
  }

  async function run(): Promise<void> {
    let failures = 0;
    let said = "";
    while (!stopping.signal.aborted) {
      let news = `Registered with ${register?.url}.`;
      let waitMs: number;
      try {
        waitMs = (await beat()) / BEATS_PER_TTL;
        failures = 0;
      } catch (error) {
        if (stopping.signal.aborted) return;
        const cause = error instanceof Error && error.cause ? error.cause : error;
        news = `Cannot register with ${register?.url}, and will try again: ${messageOf(cause)}`;
        failures += 1;
        waitMs = backoffMs(failures, 100, MAX_RETRY_MS);
      }
      registered = failures === 0;
      if (news !== said) logger(registered ? "info" : "warn", news);
      said = news;
      await sleep(waitMs, stopping.signal).catch(ignore);
    }
  }

  const running = run();
  return async (isReplaced) => {
    if (stopping.signal.aborted) return;
    stopping.abort();
    await running;
    // Replicas and successors share one registration, which must outlast any one of them.
    if (!registered || isReplaced || settings.replicas > 1 || shared.queue) return;
    await fetch(address, { method: "DELETE", headers, signal: AbortSignal.timeout(FAREWELL_MS) }).catch(ignore);
  };
}
