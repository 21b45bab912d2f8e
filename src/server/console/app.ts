import { Hono } from "hono";
import { protocolErrorOf } from "../../a2a/protocol-errors.ts";
import { errorInfo } from "../../core/errors.ts";
import type { Logger } from "../../core/redaction/logger.ts";
import { type App, publicError } from "../http/context.ts";
import { proofRoute } from "../operator-routes.ts";
import { pageRoutes } from "./page.ts";
import { type AgentServices, agentRoutes } from "./routes/agents.ts";
import { type ApprovalServices, approvalRoutes } from "./routes/approvals.ts";
import { documentRoutes } from "./routes/documents.ts";
import { type ErasureServices, erasureRoutes } from "./routes/erasure.ts";
import { type InsideServices, insideRoutes } from "./routes/inside.ts";
import { type MemoryServices, memoryRoutes } from "./routes/memory.ts";
import { type RunServices, runRoutes } from "./routes/runs.ts";
import { signInRoutes } from "./routes/sign-in.ts";
import { type TriggerServices, triggerRoutes } from "./routes/triggers.ts";
import { type UsageServices, usageRoutes } from "./routes/usage.ts";
import { type VisitorServices, visitorRoutes } from "./routes/visitor.ts";

export interface ConsoleServices
  extends AgentServices,
    ErasureServices,
    ApprovalServices,
    InsideServices,
    MemoryServices,
    TriggerServices,
    RunServices,
    UsageServices,
    VisitorServices {
  /** By which `down` knows this very process. */
  privateKey: string;
  logger: Logger;
}

/** The console's page, and what that page asks for. */
export function createConsole(services: ConsoleServices): App {
  const app: App = new Hono();

  app.get("/health", (c) => c.json({ status: "ok", team: services.team, pid: process.pid }));
  proofRoute(app, services.privateKey);

  app.use("/api/*", async (c, next) => {
    // Headers that are set first would be missing from a Response that a route makes itself.
    await next();
    c.header("cache-control", "no-store");
    c.header("x-content-type-options", "nosniff");
  });

  agentRoutes(app, services);
  approvalRoutes(app, services);
  documentRoutes(app, services);
  erasureRoutes(app, services);
  insideRoutes(app, services);
  memoryRoutes(app, services);
  signInRoutes(app, services);
  triggerRoutes(app, services);
  runRoutes(app, services);
  usageRoutes(app, services);
  visitorRoutes(app, services);
  pageRoutes(app);

  app.onError((thrown) => {
    const error = publicError(thrown, services.logger);
    const { http } = protocolErrorOf(error);
    // A role's own codes, such as that of a file which cannot be read, are unknown to A2A and are the sender's to fix.
    const status = http === 500 && error.code !== "internal_error" ? 422 : http;
    return Response.json({ error: errorInfo(error) }, { status });
  });
  return app;
}
