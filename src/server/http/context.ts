/** What routes need to know of a request, on Node's server or on any host of fetch-style handlers. */

import type { TLSSocket } from "node:tls";
import type { HttpBindings } from "@hono/node-server";
import type { Context, Hono } from "hono";
import type { RequestCredentials } from "../../access/clients.ts";
import { isFromOwnAccount } from "../../access/socket-owner.ts";
import { TeamError } from "../../core/errors.ts";
import type { Logger } from "../../core/redaction/logger.ts";

type Env = { Bindings: Partial<HttpBindings> & Pick<RequestCredentials, "signedIn"> };

export type App = Hono<Env>;
export type HttpContext = Context<Env>;

/** For an answer that is one person's. Where a cookie says who that is, a cache in between cannot tell. */
export const PRIVATE = { headers: { "cache-control": "no-store" } };

export function credentialsOf(c: HttpContext): RequestCredentials {
  const incoming = c.env?.incoming;
  return {
    // Node has parsed the headers already, and building a Headers object from them is slow.
    header: (name) => (incoming ? incoming.headers[name]?.toString() : c.req.header(name)),
    isOwnAccount: async () => !!incoming && isFromOwnAccount(incoming.socket),
    commonName: () => commonNameOf(incoming?.socket as TLSSocket | undefined),
    signedIn: c.env?.signedIn,
    response: c.env?.outgoing,
  };
}

function commonNameOf(socket: TLSSocket | undefined): string | undefined {
  const name: unknown = socket?.authorized && socket.getPeerCertificate().subject?.CN;
  return typeof name === "string" ? name : undefined;
}

export function onDisconnect(c: HttpContext, listener: () => void): void {
  const outgoing = c.env?.outgoing;
  if (outgoing ? outgoing.destroyed : c.req.raw.signal.aborted) listener();
  else if (outgoing) outgoing.once("close", listener);
  else c.req.raw.signal.addEventListener("abort", listener, { once: true });
}

/** The error that a caller may see. Any other exception goes to the log. */
export function publicError(error: unknown, logger: Logger): TeamError {
  if (error instanceof TeamError) return error;
  logger("error", "A request failed.", { error });
  return new TeamError("internal_error", "The agent could not handle the request.", {
    hint: "The cause is in the agent's log.",
  });
}
