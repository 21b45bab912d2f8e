import { TeamError } from "../core/errors.ts";
import { readJson } from "./http/body.ts";
import { type App, credentialsOf } from "./http/context.ts";
import type { AgentServices } from "./services.ts";

/** Where agents register, on an agent that has a `registry`. Its token opens nothing else. */
export function registryRoutes(app: App, { slice, gate, peers, runtime }: AgentServices): void {
  const settings = slice.settings.registry;
  if (!settings) return;
  const registry = import("./registry.ts").then(
    ({ Registry }) => new Registry(slice, settings, peers, runtime.log.store.records),
  );
  peers.refresh = async () => (await registry).refresh();

  app.use("/registry/*", async (c, next) => {
    if (gate.bears(credentialsOf(c), settings.token, "registry.token")) return next();
    throw new TeamError("unauthenticated", "The request does not have the registry's token.", {
      hint: `Send agents.${slice.name}.registry.token as \`Authorization: Bearer\`.`,
    });
  });
  app.put("/registry/:name", async (c) =>
    c.json(await (await registry).register(c.req.param("name"), await readJson(c))),
  );
  app.delete("/registry/:name", async (c) => {
    await (await registry).withdraw(c.req.param("name"));
    return c.body(null, 204);
  });
}
