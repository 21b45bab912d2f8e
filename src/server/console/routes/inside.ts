import { ANYONE } from "../../../access/clients.ts";
import { TeamError } from "../../../core/errors.ts";
import { auditOf } from "../../../core/task/audit.ts";
import type { ModelCall } from "../../../core/task/model-calls.ts";
import type { App, HttpContext } from "../../http/context.ts";
import { type Authenticating, callerOf } from "../caller.ts";
import { type Entry, readRun } from "../relay.ts";

export interface InsideServices extends Authenticating {
  entry: Entry;
  /** As `show --prompts --as PERSON` gives it. */
  modelCall(run: string, id: string, person: string): Promise<ModelCall | undefined>;
  /** As `show --case` gives it: YAML, or a zip if the case names files. */
  caseFile(run: string): Promise<{ mediaType: string; bytes: Uint8Array<ArrayBuffer> }>;
}

/** What `show` prints of a run, for its owner alone. */
export function insideRoutes(app: App, services: InsideServices): void {
  async function own(c: HttpContext, id: string) {
    const caller = await callerOf(c, services);
    return { person: caller.person, run: await readRun(c, services.entry, caller, id) };
  }

  app.get("/api/runs/:run/audit", async (c) => {
    const { run, person } = await own(c, c.req.param("run"));
    return c.json<object>(auditOf(run, person));
  });

  app.get("/api/runs/:run/calls/:call", async (c) => {
    const { run, person } = await own(c, c.req.param("run"));
    // A prompt holds what tools gave the model, which a team that is open to all does not mean to publish.
    if (person === ANYONE.person)
      throw new TeamError("forbidden", "A guest may not read prompts.", { hint: "Sign in as a client." });
    return c.json<object>({ call: await services.modelCall(run.id, c.req.param("call"), person) });
  });

  app.get("/api/runs/:run/case", async (c) => {
    const { mediaType, bytes } = await services.caseFile((await own(c, c.req.param("run"))).run.id);
    return c.body(bytes, 200, { "content-type": mediaType });
  });
}
