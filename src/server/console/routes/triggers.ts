import type { ListedTrigger } from "../../../config/triggers.ts";
import type { App } from "../../http/context.ts";
import type { LastRun, TriggerStatus } from "../api.ts";
import { type Authenticating, adminOf, askEach, callerOf, type Operating } from "../caller.ts";

export interface TriggerServices extends Authenticating, Operating {
  triggers(): Promise<ListedTrigger[]>;
}

/** An admin sees every trigger, and anyone else those whose runs are theirs. Only a run's owner is told which it is. */
export function triggerRoutes(app: App, services: TriggerServices): void {
  app.get("/api/triggers", async (c) => {
    const caller = await callerOf(c, services);
    const shown = (await services.triggers()).filter(({ as }) => caller.admin || as === caller.person);
    const agents = [...new Set(shown.map(({ to }) => to))];
    const { answers } = await askEach(agents, (agent) => services.operate<LastRun[]>(agent, "triggers", caller));
    const statuses = shown.map((trigger): TriggerStatus => {
      const known = answers.get(trigger.to);
      return { ...trigger, last: known && (known.find((run) => run.trigger === trigger.name) ?? null) };
    });
    return Response.json(statuses);
  });

  app.post("/api/agents/:agent/triggers/:name", async (c) => {
    const admin = await adminOf(c, services, "fire a trigger");
    const request = { method: "POST", query: { name: c.req.param("name") } } as const;
    return Response.json(await services.operate(c.req.param("agent"), "triggers", admin, request));
  });
}
