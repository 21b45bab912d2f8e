import { ANYONE } from "../../../access/clients.ts";
import { TeamError } from "../../../core/errors.ts";
import type { ErasureReport } from "../../../core/task/erasure.ts";
import type { App, HttpContext } from "../../http/context.ts";
import { type Authenticating, callerOf } from "../caller.ts";

export interface ErasureServices extends Authenticating {
  eraseRun(run: string, person: string, isConfirmed: boolean): Promise<ErasureReport>;
}

/** The console shows people their own runs, and so erases no others, even for an admin. */
export function erasureRoutes(app: App, services: ErasureServices): void {
  async function erase(c: HttpContext, run: string, isConfirmed: boolean): Promise<Response> {
    const caller = await callerOf(c, services);
    if (caller !== ANYONE) return c.json(await services.eraseRun(run, caller.person, isConfirmed));
    throw new TeamError("forbidden", "Visitors who have not signed in share their runs, and may erase none.", {
      hint: "Ask whoever runs the team to use `a2a-team erase`.",
    });
  }

  app.get("/api/runs/:run/erasure", (c) => erase(c, c.req.param("run"), false));
  app.delete("/api/runs/:run", (c) => erase(c, c.req.param("run"), true));
}
