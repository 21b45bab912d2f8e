import { type DecidedApproval, type Decision, latestDecided, oldestFirst } from "../../../core/task/approval.ts";
import { readApproved } from "../../approval-routes.ts";
import type { App } from "../../http/context.ts";
import type { AgentNews } from "../../news-routes.ts";
import type { News } from "../api.ts";
import { type Authenticating, askEach, callerOf, type Operating, tokenOf } from "../caller.ts";
import type { Entry } from "../relay.ts";

export interface ApprovalServices extends Authenticating, Operating {
  entry: Entry;
  decide(agent: string, token: string | undefined, id: string, approved: boolean): Promise<Decision>;
}

export function approvalRoutes(app: App, services: ApprovalServices): void {
  app.get("/api/news", async (c) => {
    const caller = await callerOf(c, services);
    const served = services.served();
    // Someone in no group has nothing to approve.
    const agents = caller.groups?.length ? served : served.slice(0, 1);
    const { answers, silent } = await askEach(agents, (agent) => services.operate<AgentNews>(agent, "news", caller));
    const all = [...answers.values()];
    return Response.json({
      runs: answers.get(served[0] ?? "")?.runs,
      approvals: oldestFirst(all.flatMap(({ approvals }) => approvals)),
      decided: all.reduce((sum, { decided }) => sum + decided, 0),
      silent,
    } satisfies News);
  });

  app.get("/api/approvals/decided", async (c) => {
    const caller = await callerOf(c, services);
    const read = (agent: string): Promise<DecidedApproval[]> => services.operate(agent, "decided", caller);
    return Response.json(latestDecided([...(await askEach(services.served(), read)).answers.values()].flat()));
  });

  // The agent sees the person's own token, and decides for itself whether they may answer.
  app.post("/api/agents/:agent/approvals/:id", async (c) => {
    const token = tokenOf(c, services.entry, await callerOf(c, services));
    return c.json(await services.decide(c.req.param("agent"), token, c.req.param("id"), await readApproved(c)));
  });
}
