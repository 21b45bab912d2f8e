/** The ways in beside A2A. A door's code loads at its first request. */

import type { App, HttpContext } from "../http/context.ts";
import type { AgentServices } from "../services.ts";

type Serve = (c: HttpContext, services: AgentServices) => Promise<Response>;

/** What OpenAI's clients may try instead. The door tells them what to use. */
const UNSERVED = ["/v1/responses", "/v1/completions", "/v1/embeddings"];

const DOORS: [paths: string[], load: () => Promise<{ serve: Serve }>][] = [
  [["/mcp"], () => import("./mcp/door.ts")],
  [["/v1/chat/completions", "/v1/models", "/v1/models/:model", ...UNSERVED], () => import("./openai/door.ts")],
  [["/chat", "/chat/:chat/stream"], () => import("./chat/door.ts")],
];

export function doorRoutes(app: App, services: AgentServices): void {
  for (const [paths, load] of DOORS) {
    let loaded: ReturnType<typeof load> | undefined;
    app.on("ALL", paths, async (c) => {
      loaded ??= load();
      return (await loaded).serve(c, services);
    });
  }
}
