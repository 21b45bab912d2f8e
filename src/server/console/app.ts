import { Hono } from "hono";
import { protocolErrorOf } from "../../a2a/protocol-errors.ts";
import type { RequestCredentials } from "../../access/clients.ts";
import type { Source, TaskFile } from "../../core/agent/content.ts";
import type { Viewer } from "../../core/agent/define-agent.ts";
import { errorInfo, hasCode, TeamError } from "../../core/errors.ts";
import type { Logger } from "../../core/redaction/logger.ts";
import type { Caller } from "../../core/task/owner.ts";
import { type App, credentialsOf, type HttpContext, publicError } from "../http/context.ts";
import { readBytes } from "../http/read-bytes.ts";
import { proofRoute } from "../operator-routes.ts";
import type { MemberStatus, Outline, Visitor } from "./api.ts";
import { pageRoutes } from "./page.ts";
import { type Entry, readRun, relay } from "./relay.ts";

export interface ConsoleServices {
  team: string;
  /** By which `down` knows this very process. */
  privateKey: string;
  outline(caller: Caller): Outline;
  takesTokens: boolean;
  admitsLocal: boolean;
  entry: Entry;
  logger: Logger;
  authenticate(credentials: RequestCredentials): Promise<Caller>;
  statuses(viewer: Viewer): Promise<MemberStatus[]>;
  card(agent: string): Promise<object | undefined>;
  upload(agent: string, file: Pick<TaskFile, "name" | "bytes">, viewer: Viewer): Promise<void>;
  /** The PDF that a source names, if it is in the folder of one of these agents. */
  citedPdf(source: Source, agents: readonly string[], viewer: Viewer): Promise<Uint8Array<ArrayBuffer> | undefined>;
}

const viewerOf = ({ groups = [], admin }: Caller): Viewer => ({ groups, isAdmin: !!admin });

/** The console's page, and what that page asks for. Whatever concerns a run is asked of the entry agent as the person. */
export function createConsole(services: ConsoleServices): App {
  const { team, entry, takesTokens, admitsLocal, logger } = services;
  const app: App = new Hono();
  // A certificate proves nothing beyond its own connection, so the entry agent could not be shown it.
  const clientOf = (c: HttpContext): Promise<Caller> =>
    services.authenticate({ ...credentialsOf(c), commonName: undefined });

  app.get("/health", (c) => c.json({ status: "ok", team, pid: process.pid }));
  proofRoute(app, services.privateKey);

  app.post("/a2a", async (c) => relay(c, entry, await clientOf(c)));

  app.use("/api/*", (c, next) => {
    c.header("cache-control", "no-store");
    c.header("x-content-type-options", "nosniff");
    return next();
  });

  app.get("/api/visitor", async (c) => {
    const caller = await clientOf(c).catch((error) =>
      hasCode(error, "unauthenticated") ? null : Promise.reject(error),
    );
    return c.json({
      team,
      takesTokens,
      admitsLocal,
      client: caller && { name: caller.person, admin: !!caller.admin },
    } satisfies Visitor);
  });

  app.get("/api/outline", async (c) => {
    return c.json<object>(services.outline(await clientOf(c)));
  });

  app.get("/api/status", async (c) => {
    return c.json<object>(await services.statuses(viewerOf(await clientOf(c))));
  });

  app.get("/api/agents/:agent/card", async (c) => {
    await clientOf(c);
    const card = await services.card(c.req.param("agent"));
    if (card) return c.json(card);
    throw new TeamError("unavailable", "The agent's card cannot be read.", { hint: "Try again once it is up." });
  });

  app.put("/api/agents/:agent/documents", async (c) => {
    const viewer = viewerOf(await clientOf(c));
    if (!viewer.isAdmin) {
      throw new TeamError("forbidden", "Only an admin may add documents.", {
        hint: "Set `admin: true` on this client in the team file.",
      });
    }
    const name = c.req.query("name") ?? "";
    await services.upload(c.req.param("agent"), { name, bytes: await readBytes(c) }, viewer);
    return c.json({ name });
  });

  app.get("/api/runs/:run/sources/:index", async (c) => {
    const caller = await clientOf(c);
    const { sources = [], agents = [] } = (await readRun(c, entry, caller, c.req.param("run"))).data;
    const source = sources[Number(c.req.param("index"))];
    const pdf = source && (await services.citedPdf(source, agents, viewerOf(caller)));
    return pdf ? c.body(pdf, 200, { "content-type": "application/octet-stream" }) : c.body(null, 204);
  });

  pageRoutes(app);
  app.onError((thrown) => {
    const error = publicError(thrown, logger);
    const { http } = protocolErrorOf(error);
    // A role's own codes, such as that of a file which cannot be read, are unknown to A2A and are the sender's to fix.
    const status = http === 500 && error.code !== "internal_error" ? 422 : http;
    return Response.json({ error: errorInfo(error) }, { status });
  });
  return app;
}
