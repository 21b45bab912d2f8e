import { ANYONE } from "../../../access/clients.ts";
import { TeamError } from "../../../core/errors.ts";
import { auditOf } from "../../../core/task/audit.ts";
import type { ModelCall } from "../../../core/task/model-calls.ts";
import type { RemoteTask } from "../../../core/task/remote-task.ts";
import type { App } from "../../http/context.ts";
import { type Authenticating, ownRun } from "../caller.ts";
import type { Entries } from "../relay.ts";

export interface InsideServices extends Authenticating, Entries {
  /** As `show --prompts --as PERSON` gives it. */
  modelCall(run: RemoteTask, id: string, person: string): Promise<ModelCall | undefined>;
  /** As `show --case` gives it: YAML, or a zip if the case names files. */
  caseFile(run: string): Promise<{ mediaType: string; bytes: Uint8Array<ArrayBuffer> }>;
}

/** What `show` prints of a run, for its owner alone. */
export function insideRoutes(app: App, services: InsideServices): void {
  app.get("/api/runs/:run/audit", async (c) => {
    const { run, caller } = await ownRun(c, services);
    return c.json<object>(auditOf(run, caller.person));
  });

  app.get("/api/runs/:run/calls/:call", async (c) => {
    const { run, caller } = await ownRun(c, services);
    // A prompt holds what tools gave the model, which a team that is open to all does not mean to publish.
    if (caller === ANYONE)
      throw new TeamError("forbidden", "A guest may not read prompts.", { hint: "Sign in as a client." });
    return c.json<object>({ call: await services.modelCall(run, c.req.param("call"), caller.person) });
  });

  app.get("/api/runs/:run/case", async (c) => {
    const { mediaType, bytes } = await services.caseFile((await ownRun(c, services)).run.id);
    return c.body(bytes, 200, { "content-type": mediaType });
  });
}
