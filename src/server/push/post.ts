/** One attempt to hand a notification to a webhook. */

import type { Webhook } from "../../a2a/requests.ts";
import { type Allowed, guardedFetch, resolveAllowed } from "../../access/outbound.ts";
import { hasCode, messageOf, TeamError } from "../../core/errors.ts";
import { bareHost } from "../../core/urls/hosts.ts";
import { ignore } from "../../core/waiting.ts";

const TIMEOUT_MS = 15_000;

/** The receiver objects to this body, and would again. */
const REFUSALS = [400, 413, 415, 422];

export interface Notification {
  /** The same each time that it is sent, so that a receiver can tell a repeat. */
  id: string;
  mediaType: string;
  body: object;
  /** Gives the headers that sign one attempt. */
  sign?(body: string): Record<string, string>;
}

export type Receipt = { outcome: "taken" } | { outcome: "refused" | "gone" | "failed"; cause: string };

type Target = { webhook: Webhook; member: boolean };

export type Post = (target: Target, notification: Notification, signal: AbortSignal) => Promise<Receipt>;

/** A team's agents share a private network, so the one host that a member names is allowed too. */
function allowedFor({ webhook, member }: Target, allowed: Allowed): Allowed {
  return member ? [...allowed, bareHost(new URL(webhook.url).hostname)] : allowed;
}

export async function checkAddress(target: Target, allowed: Allowed): Promise<void> {
  const { hostname, username, password } = new URL(target.webhook.url);
  if (username || password) {
    throw new TeamError("invalid_params", "A webhook's address may not hold credentials.", {
      hint: "Give them as `authentication`, with the scheme Basic.",
    });
  }
  await resolveAllowed(hostname, allowedFor(target, allowed)).catch((error: unknown) => {
    // A name that does not resolve now may do so later, and each connection is checked again.
    if (error instanceof TeamError) throw error;
  });
}

export function poster(allowed: Allowed): Post {
  const fetches = new Map<string, ReturnType<typeof guardedFetch>>();
  return async (target, { id, mediaType, body, sign }, signal) => {
    const { url, token, authentication } = target.webhook;
    const hosts = allowedFor(target, allowed);
    const fetch = fetches.get(hosts.join()) ?? guardedFetch(hosts);
    fetches.set(hosts.join(), fetch);
    const headers = {
      "content-type": mediaType,
      "webhook-id": id,
      ...(token && { "x-a2a-notification-token": token }),
      ...(authentication?.credentials && { authorization: `${authentication.scheme} ${authentication.credentials}` }),
    };
    const limit = new AbortController();
    const timer = setTimeout(() => limit.abort(new Error(`no answer in ${TIMEOUT_MS / 1000} s`)), TIMEOUT_MS);
    try {
      // A member only needs waking, and its port may be another account's while it is down.
      const said = JSON.stringify(target.member ? {} : body);
      const response = await fetch(url, {
        method: "POST",
        headers: { ...headers, ...sign?.(said) },
        body: said,
        // The credentials are for this address alone.
        redirect: "manual",
        signal: AbortSignal.any([signal, limit.signal]),
      });
      await response.body?.cancel().catch(ignore);
      const { ok, status } = response;
      if (ok) return { outcome: "taken" };
      return {
        outcome: status === 410 ? "gone" : REFUSALS.includes(status) ? "refused" : "failed",
        cause: `HTTP ${status}`,
      };
    } catch (error) {
      signal.throwIfAborted();
      const cause = messageOf((error instanceof Error && error.cause) || error);
      return { outcome: hasCode(error, "address_not_allowed") ? "gone" : "failed", cause };
    } finally {
      clearTimeout(timer);
    }
  };
}
