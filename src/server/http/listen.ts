import { once } from "node:events";
import { createServer, type RequestListener, type Server } from "node:http";
import type { AddressInfo, Server as NetServer } from "node:net";
import { getRequestListener } from "@hono/node-server";
import type { ServerTls } from "../../access/tls.ts";
import { hasCode, messageOf, TeamError } from "../../core/errors.ts";
import { Connections } from "./connections.ts";
import type { App } from "./context.ts";

export interface Address {
  host: string;
  /** 0 takes any free port. */
  port: number;
  tls?: ServerTls | undefined;
  /** The process is another program's, whose Request and Response must not be replaced with faster ones. */
  guest?: boolean | undefined;
}

export interface HttpService {
  readonly server: Server;
  readonly connections: Connections;
  /** Requests that came before this wait for it. */
  serve(app: Pick<App, "fetch">): void;
  close(): Promise<void>;
}

/** Longer than the idle time of clients' pools and of common proxies, so that they close first. */
const KEEP_ALIVE_MS = 65_000;
export const BACKLOG = 4096;

async function createHttpServer(what: string, tls: ServerTls | undefined, listener: RequestListener): Promise<Server> {
  const options = { keepAliveTimeout: KEEP_ALIVE_MS, noDelay: true };
  if (!tls) return createServer(options, listener);
  const https = await import("node:https");
  try {
    // A certificate is asked for and not required, since other callers prove themselves with tokens.
    return https.createServer({ ...options, ...tls, requestCert: !!tls.ca, rejectUnauthorized: false }, listener);
  } catch (error) {
    throw new TeamError("team_file_invalid", `${what} cannot use its certificate: ${messageOf(error)}.`, {
      hint: "tls.cert and tls.key must be PEM files that belong together, and the key must have no passphrase.",
    });
  }
}

/** Has a server listen, and gives its port. `setting` is where the team file names that. */
export async function bind(
  server: NetServer,
  what: string,
  { host, port }: Address,
  setting = "`port`",
): Promise<number> {
  try {
    await once(server.listen({ port, host, backlog: BACKLOG }), "listening");
    return (server.address() as AddressInfo).port;
  } catch (error) {
    const cause = hasCode(error, "EADDRINUSE") ? "it is in use" : messageOf(error);
    throw new TeamError("port_unavailable", `${what} cannot listen on ${host} port ${port}: ${cause}.`, {
      hint: `Stop what uses it (\`a2a-team down\`, if it is this team), or set another ${setting} in the team file.`,
    });
  }
}

/** A server that has no port yet, and no app. */
export async function httpService(what: string, { tls, guest }: Pick<Address, "tls" | "guest">): Promise<HttpService> {
  let app: Pick<App, "fetch"> | undefined;
  let serve: HttpService["serve"] = () => {};
  const ready = new Promise<Pick<App, "fetch">>((resolve) => {
    serve = (given) => {
      app = given;
      resolve(given);
    };
  });
  const server = await createHttpServer(
    what,
    tls,
    getRequestListener(
      (request, env) => {
        const bindings = env as Parameters<App["fetch"]>[1];
        return app ? app.fetch(request, bindings) : ready.then((given) => given.fetch(request, bindings));
      },
      { overrideGlobalObjects: !guest },
    ),
  );
  return {
    server,
    connections: new Connections(server, !!tls),
    serve,
    async close() {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
}

/** Binds a port before the app exists, since a team's addresses must be known to build its apps. */
export async function listen(what: string, address: Address): Promise<HttpService & { port: number }> {
  const service = await httpService(what, address);
  return { ...service, port: await bind(service.server, what, address) };
}
