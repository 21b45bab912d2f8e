import { Hono } from "hono";
import type { Endpoint } from "../a2a/handler.ts";
import { protocolErrorOf } from "../a2a/protocol-errors.ts";
import { errorInfo } from "../core/errors.ts";
import { a2aRoutes } from "./a2a-routes.ts";
import { type App, publicError } from "./http-context.ts";
import { metricsRoutes } from "./metrics.ts";
import { operatorRoutes } from "./operator-routes.ts";
import { registryRoutes } from "./registry-routes.ts";
import type { AgentServices } from "./services.ts";
import { exportTraces } from "./tracing.ts";

/** One agent's HTTP app. */
export function createApp(services: AgentServices, endpoint: Endpoint): App {
  const app: App = new Hono();
  a2aRoutes(app, services, endpoint);
  operatorRoutes(app, services);
  registryRoutes(app, services);
  metricsRoutes(app, services);
  exportTraces(services);
  app.onError((thrown) => {
    const error = publicError(thrown, services.logger);
    return Response.json({ error: errorInfo(error) }, { status: protocolErrorOf(error).http });
  });
  return app;
}
