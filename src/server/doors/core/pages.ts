/** Which web pages get in. A browser names the page in `Origin`, which the page cannot change. */

import { LOOPBACK_HOST, type RequestCredentials } from "../../../access/clients.ts";
import type { Slice } from "../../../config/slice.ts";
import { TeamError } from "../../../core/errors.ts";
import type { HttpContext } from "../../http/context.ts";

const PREFLIGHT_MAX_AGE_S = 600;

function notListed(origin: string): TeamError {
  return new TeamError("forbidden", `Pages of ${origin.slice(0, 200)} may not call this team.`, {
    hint: "If the page is yours, add its origin to `origins` in the team file.",
  });
}

/** As a browser writes it. The URL class has no origin for the schemes of desktop apps. */
function spelled(origin: string): string {
  return /^https?:/i.test(origin) ? (URL.parse(origin)?.origin ?? "") : origin.replace(/\/$/, "").toLowerCase();
}

function isPublicOrigin(origin: string, { settings }: Slice): boolean {
  return !!settings.public_url && spelled(settings.public_url) === origin;
}

/** Throws for a page of an origin that is neither the agent's own nor listed. The gate takes a listed one for a program. */
export function admitPage(
  c: HttpContext,
  credentials: RequestCredentials,
  slice: Slice,
): { credentials: RequestCredentials; listed?: string } {
  const { header } = credentials;
  const origin = header("origin");
  if (origin === undefined) return { credentials };
  if (slice.shared.origins.some((listed) => spelled(listed) === origin.toLowerCase())) {
    const asProgram = { ...credentials, header: (name: string) => (name === "origin" ? undefined : header(name)) };
    return { credentials: asProgram, listed: origin };
  }
  // A proxy may change `Host`, and then only the browser knows.
  const isOwn =
    header("sec-fetch-site") === "same-origin" ||
    URL.parse(origin)?.host === (header("host") ?? new URL(c.req.url).host) ||
    isPublicOrigin(origin, slice);
  if (isOwn) return { credentials };
  throw notListed(origin);
}

/** A site that points its own name at the agent's address passes for the same origin. It has no token, but here needs none. */
export function refuseRebinding(c: HttpContext, { header }: RequestCredentials, slice: Slice): void {
  const origin = header("origin");
  const isEmbedded = !c.env?.incoming;
  if (origin === undefined || isEmbedded || isPublicOrigin(origin, slice)) return;
  if (!LOOPBACK_HOST.test(URL.parse(origin)?.host ?? "")) throw notListed(origin);
}

export function corsHeaders(origin: string, { header }: RequestCredentials): Record<string, string> {
  const allowed = { "access-control-allow-origin": origin, "access-control-allow-credentials": "true", vary: "Origin" };
  if (header("access-control-request-method") === undefined) {
    return { ...allowed, "access-control-expose-headers": "mcp-session-id, retry-after, x-should-retry" };
  }
  return {
    ...allowed,
    "access-control-allow-methods": "GET, POST, DELETE",
    "access-control-allow-headers": header("access-control-request-headers") ?? "authorization, content-type",
    "access-control-allow-private-network": "true",
    "access-control-max-age": String(PREFLIGHT_MAX_AGE_S),
  };
}
