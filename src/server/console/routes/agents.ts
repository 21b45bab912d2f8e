import type { Viewer } from "../../../core/agent/define-agent.ts";
import { TeamError } from "../../../core/errors.ts";
import type { Caller } from "../../../core/task/owner.ts";
import type { App } from "../../http/context.ts";
import type { MemberStatus, Outline } from "../api.ts";
import { type Authenticating, callerOf, viewerOf } from "../caller.ts";

export interface AgentServices extends Authenticating {
  outline(caller: Caller): Outline;
  statuses(viewer: Viewer): Promise<MemberStatus[]>;
  card(agent: string): Promise<object | undefined>;
}

export function agentRoutes(app: App, services: AgentServices): void {
  app.get("/api/outline", async (c) => c.json<object>(services.outline(await callerOf(c, services))));

  app.get("/api/status", async (c) => c.json<object>(await services.statuses(viewerOf(await callerOf(c, services)))));

  app.get("/api/agents/:agent/card", async (c) => {
    await callerOf(c, services);
    const card = await services.card(c.req.param("agent"));
    if (card) return c.json(card);
    throw new TeamError("unavailable", "The agent's card cannot be read.", { hint: "Try again once it is up." });
  });
}
