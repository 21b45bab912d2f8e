import { Hono } from "hono";
import { getPath, tryDecodeURI } from "hono/utils/url";
import type { Endpoint } from "../a2a/handler.ts";
import { protocolErrorOf } from "../a2a/protocol-errors.ts";
import { WAKE_PATH } from "../access/wake.ts";
import { errorInfo } from "../core/errors.ts";
import { refusalHeaders } from "./a2a/exchange.ts";
import { a2aRoutes } from "./a2a/routes.ts";
import { approvalRoutes } from "./approval-routes.ts";
import { documentRoutes } from "./document-routes.ts";
import { doorRoutes } from "./doors/routes.ts";
import { erasureRoutes } from "./erasure-routes.ts";
import { eventRoutes } from "./event-routes.ts";
import { type App, credentialsOf, publicError } from "./http/context.ts";
import { memoryRoutes } from "./memory-routes.ts";
import { newsRoutes } from "./news-routes.ts";
import { operatorRoutes } from "./operator-routes.ts";
import { registryRoutes } from "./registry-routes.ts";
import type { AgentServices } from "./services.ts";
import { metricsRoutes } from "./telemetry/metrics.ts";
import { exportTraces } from "./telemetry/tracing.ts";
import { usageRoutes } from "./usage-routes.ts";

const NOT_FOUND =
  "Nothing is served here by this method. Under the agent's address, A2A is at / and /rest, " +
  "MCP at /mcp, OpenAI's API at /v1, and useChat at /chat.";

/** A proxy may keep the path of `publicUrl` or take it off, so every route is served under it and at the root. */
function mountedAt(publicUrl: string | undefined): App {
  const mount = publicUrl && tryDecodeURI(new URL(publicUrl).pathname).replace(/\/+$/, "");
  if (!mount) return new Hono();
  const app: App = new Hono({
    getPath(request) {
      const path = getPath(request);
      const inner = `${path}/`.startsWith(`${mount}/`) && (path.slice(mount.length) || "/");
      // The mount may be named like one of the routes, such as /health.
      return inner && app.router.match(request.method === "HEAD" ? "GET" : request.method, inner)[0].length > 0
        ? inner
        : path;
    },
  });
  return app;
}

/** One agent's HTTP app. */
export function createApp(services: AgentServices, endpoint: Endpoint): App {
  const app = mountedAt(services.slice.settings.public_url);
  a2aRoutes(app, services, endpoint);
  doorRoutes(app, services);
  operatorRoutes(app, services);
  documentRoutes(app, services);
  newsRoutes(app, services);
  approvalRoutes(app, services);
  app.post(`${WAKE_PATH}/:task`, async (c) => {
    await services.gate.admitWaker(credentialsOf(c));
    await services.runtime.wake(c.req.param("task"));
    return c.body(null, 204);
  });
  eventRoutes(app, services);
  memoryRoutes(app, services);
  usageRoutes(app, services);
  erasureRoutes(app, services);
  registryRoutes(app, services);
  metricsRoutes(app, services);
  exportTraces(services);
  // In plain text, which no A2A client takes for the agent's own refusal.
  app.notFound((c) => c.text(NOT_FOUND, 404));
  app.onError((thrown) => {
    const error = publicError(thrown, services.logger);
    return Response.json(
      { error: errorInfo(error) },
      { status: protocolErrorOf(error).http, headers: refusalHeaders(error) },
    );
  });
  return app;
}
