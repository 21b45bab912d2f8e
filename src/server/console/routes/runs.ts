import type { Source, Verdict } from "../../../core/agent/content.ts";
import type { TimelineEntry } from "../../../core/task/extension.ts";
import { noted } from "../../../core/task/notes.ts";
import type { Caller } from "../../../core/task/owner.ts";
import { describeFile } from "../../../core/task/parts.ts";
import type { RemoteTask } from "../../../core/task/remote-task.ts";
import type { Part } from "../../../core/task/wire.ts";
import type { SheetRow } from "../../../documents/tables/rows-around.ts";
import type { App } from "../../http/context.ts";
import { type Authenticating, callerOf, ownRun } from "../caller.ts";
import { type Entries, relay } from "../relay.ts";

export interface RunServices extends Authenticating, Entries {
  runFiles: {
    /** The very file that a source cites, if one of these agents or the caller still has it, and the caller may read it. */
    cited(source: Source, agents: readonly string[], caller: Caller): Promise<Uint8Array | undefined>;
    rowsAround(source: Source, sheet: Uint8Array): Promise<SheetRow[]>;
    draft(note: TimelineEntry, caller: Caller): Promise<Part[] | undefined>;
    verdicts(timeline: readonly TimelineEntry[], caller: Caller): Promise<Verdict[]>;
  };
}

/** An older source has no digest, and its name may then be that of an attachment as well as of a document. */
function isAmbiguous({ file, sha256 }: Source, { history }: RemoteTask): boolean {
  const parts = history.flatMap((message) => message.parts);
  return sha256 === undefined && parts.some((part, index) => describeFile(part, index).name === file);
}

/** Whatever concerns a run is asked of its agent as the person. What is no longer there is answered with 204. */
export function runRoutes(app: App, services: RunServices): void {
  const { runFiles } = services;

  app.post("/a2a", async (c) => relay(c, services, await callerOf(c, services)));

  // A PDF whole, the rows of a sheet, or of any other file only that it is still there.
  app.get("/api/runs/:run/sources/:index", async (c) => {
    const { run, caller } = await ownRun(c, services);
    const source = run.data.sources?.[Number(c.req.param("index"))] ?? {};
    const isOpened = (source.row ? /\.(xls[xm]|[ct]sv)$/i : /\.pdf$/i).test(source.file ?? "");
    const isSought = isOpened ? !isAmbiguous(source, run) : source.sha256 !== undefined;
    const bytes = isSought && (await runFiles.cited(source, run.data.agents ?? [], caller));
    if (!bytes) return c.body(null, 204);
    if (!isOpened) return c.json(true);
    if (source.row) return c.json(await runFiles.rowsAround(source, bytes));
    return c.body(new Uint8Array(bytes), 200, { "content-type": "application/octet-stream" });
  });

  app.get("/api/runs/:run/drafts/:seq", async (c) => {
    const { run, caller } = await ownRun(c, services);
    const note = run.timeline.find((one) => one.seq === Number(c.req.param("seq")) && noted(one, "draft"));
    const parts = note && (await runFiles.draft(note, caller));
    return parts ? c.json<object>(parts) : c.body(null, 204);
  });

  app.get("/api/runs/:run/verdicts", async (c) => {
    const { run, caller } = await ownRun(c, services);
    return c.json<object>(await runFiles.verdicts(run.timeline, caller));
  });
}
