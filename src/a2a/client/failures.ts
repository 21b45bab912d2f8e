/** What can go wrong with a peer. Each error names the peer and never its address, since errors travel up the run. */

import type { IncomingHttpHeaders } from "node:http";
import { hasCode, messageOf, TeamError } from "../../core/errors.ts";

export class IdleTimeout extends Error {
  constructor(silenceMs: number) {
    super(`it sent nothing for ${silenceMs / 1000} s`);
  }
}

const QUOTED_CHARS = 500;

/** A peer's own words, cut to a length that an error can carry. */
export function quoted(text: unknown): string {
  const line = String(text).replace(/[\s\p{Cc}]+/gu, " ");
  return line.length > QUOTED_CHARS ? `${line.slice(0, QUOTED_CHARS)}…` : line;
}

export function protocolViolation(peer: string, how: string): TeamError {
  return new TeamError("peer_error", `${peer} ${how}.`, { hint: `This breaks A2A. Tell whoever runs ${peer}.` });
}

export function tooLarge(peer: string, maxBytes: number): TeamError {
  return new TeamError("peer_answer_too_large", `${peer} sent more than ${maxBytes / 1e6} MB.`, {
    hint: "Ask it for less, or have it return large files by URL.",
  });
}

export function isBusy(status: number): boolean {
  return status === 408 || status === 429 || (status >= 502 && status <= 504);
}

export const NOBODY_THERE = ["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN", "EHOSTUNREACH", "ENETUNREACH"];

/** A 500, 502 or 504 may come while the work goes on. So may Envoy's 503, which also stands for a broken connection. */
export function isTurnedAway(status: number, { server = "", "retry-after": retryAfter }: IncomingHttpHeaders): boolean {
  if (status === 503) return retryAfter !== undefined || !/envoy/i.test(String(server));
  return status >= 400 && status < 500;
}

/** Whether the error itself shows that a request began no work. */
export function beganNothing(peer: string, error: unknown): boolean {
  if (!(error instanceof TeamError)) return hasCode(error, ...NOBODY_THERE) || !unreachable(peer, error).transient;
  return !hasCode(error, "peer_error", "peer_not_a2a", "peer_answer_too_large");
}

/** The failure of a call whose work may have been done, or may still be going on. */
export function inDoubt(peer: string, { code, message, hint = "", transient }: TeamError): TeamError {
  return new TeamError<string>(code, message, {
    hint: `It is not known whether ${peer} did the work: look there before you repeat it. ${hint}`.trim(),
    transient,
    uncertain: true,
  });
}

/** An HTTP answer that holds neither an A2A result nor an A2A error. */
export function httpFailure(peer: string, status: number, contentType = ""): TeamError {
  if (status === 401 || status === 403) {
    return new TeamError(status === 401 ? "unauthenticated" : "forbidden", `${peer} answered HTTP ${status}.`, {
      hint: "Give it credentials that it accepts: `auth` in the team file, or --token.",
    });
  }
  const what = `${peer} answered HTTP ${status} with ${/html/i.test(contentType) ? "a web page" : "no A2A result"}.`;
  if (isBusy(status) || (status >= 500 && status !== 501)) {
    return new TeamError(status === 429 ? "rate_limited" : "peer_error", what, {
      hint: "Try again later. A message that may have arrived is sent again only if the peer has `drops_repeats`.",
      transient: true,
    });
  }
  return new TeamError(status === 413 ? "request_too_large" : "peer_not_a2a", what, {
    hint: status === 413 ? "Send fewer or smaller files." : "Check that its address is that of an A2A agent.",
  });
}

export function timedOut(peer: string, timeoutMs: number, attempts: number): TeamError {
  const tries = attempts > 1 ? `, in any of ${attempts} attempts` : "";
  return new TeamError("peer_timeout", `${peer} did not finish within ${timeoutMs / 1000} s${tries}.`, {
    hint: "Raise the edge's `timeout`, or --timeout.",
    transient: true,
  });
}

export function unreachable(peer: string, error: unknown): TeamError {
  // Node's message holds the address; its code does not.
  const cause = error instanceof Object && "code" in error ? String(error.code) : messageOf(error);
  if (/CERT|SIGNATURE/.test(cause)) {
    return new TeamError("peer_untrusted", `The TLS certificate check with ${peer} failed (${cause}).`, {
      hint: "Name the authority that signed its certificate in `ca`, and check `cert` if it asks for one.",
    });
  }
  const what = /^(ECONNRESET|EPIPE)$/.test(cause) ? "broke off the connection" : "cannot be reached";
  return new TeamError("peer_unreachable", `${peer} ${what} (${cause}).`, {
    hint: `Check that ${peer} is running, and what its log says.`,
    transient: true,
  });
}
