/** The ways in beside A2A. A door's code loads at its first request. */

import type { App } from "../http/context.ts";
import type { AgentServices } from "../services.ts";
import type { Door } from "./core/entrance.ts";

/** The last three are what OpenAI's clients may try instead. The door tells them what to use. */
const OPENAI_PATHS = ["/chat/completions", "/models", "/models/:model", "/responses", "/completions", "/embeddings"];

const DOORS: [paths: string[], load: () => Promise<{ door: Door }>][] = [
  [["/mcp"], () => import("./mcp/door.ts")],
  // Some clients add /v1 to a base URL and others expect it there, so people often leave it out.
  [OPENAI_PATHS.flatMap((path) => [`/v1${path}`, path]), () => import("./openai/door.ts")],
  [["/chat", "/chat/:chat/stream"], () => import("./chat/door.ts")],
];

export function doorRoutes(app: App, services: AgentServices): void {
  for (const [paths, load] of DOORS) {
    let loaded: Promise<[{ door: Door }, typeof import("./core/entrance.ts")]> | undefined;
    app.on("ALL", paths, async (c) => {
      loaded ??= Promise.all([load(), import("./core/entrance.ts")]);
      const [{ door }, { enter }] = await loaded;
      return enter(door, c, services);
    });
  }
}
