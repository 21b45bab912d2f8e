import type { Source } from "../../../core/agent/content.ts";
import type { Viewer } from "../../../core/agent/define-agent.ts";
import type { App } from "../../http/context.ts";
import { type Authenticating, callerOf, viewerOf } from "../caller.ts";
import { type Entry, readRun, relay } from "../relay.ts";

export interface RunServices extends Authenticating {
  entry: Entry;
  /** The PDF that a source names, if it is in the folder of one of these agents. */
  citedPdf(source: Source, agents: readonly string[], viewer: Viewer): Promise<Uint8Array<ArrayBuffer> | undefined>;
}

/** Whatever concerns a run is asked of the entry agent as the person. */
export function runRoutes(app: App, services: RunServices): void {
  app.post("/a2a", async (c) => relay(c, services.entry, await callerOf(c, services)));

  app.get("/api/runs/:run/sources/:index", async (c) => {
    const caller = await callerOf(c, services);
    const { sources = [], agents = [] } = (await readRun(c, services.entry, caller, c.req.param("run"))).data;
    const source = sources[Number(c.req.param("index"))];
    const pdf = source && (await services.citedPdf(source, agents, viewerOf(caller)));
    return pdf ? c.body(pdf, 200, { "content-type": "application/octet-stream" }) : c.body(null, 204);
  });
}
