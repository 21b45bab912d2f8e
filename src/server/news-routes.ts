import { approverOf } from "../access/approver.ts";
import { sha256 } from "../core/ids.ts";
import type { Approval } from "../core/task/approval.ts";
import { type Caller, ownerOf } from "../core/task/owner.ts";
import type { App, HttpContext } from "./http/context.ts";
import type { AgentServices } from "./services.ts";
import { viewerIn } from "./viewer.ts";

/** The first page of the console's list. */
const WATCHED_RUNS = 50;

export interface AgentNews {
  /** Changes whenever one of the person's runs starts, changes its state, begins or ends a wait, or is removed. */
  runs: string;
  approvals: Approval[];
  /** How many the person's groups have decided. */
  decided: number;
}

function callerOf(c: HttpContext): Caller {
  const { person = "", groups } = viewerIn(c);
  return { kind: "client", name: person, person, groups };
}

/** What an open console keeps asking. It asks as the operator, so that an idle page uses none of a person's `rate`. */
export function newsRoutes(app: App, { grant, runtime }: AgentServices): void {
  app.get("/operator/news", async (c) => {
    const caller = callerOf(c);
    const owner = ownerOf(caller);
    const [latest, count, approvals, decided] = await Promise.all([
      runtime.log.store.list({ owner, limit: WATCHED_RUNS }),
      runtime.log.store.count({ owner }),
      runtime.approvals.list(approverOf(caller, grant.clients)),
      runtime.approvals.index.countDecidedBy(caller.groups ?? []),
    ]);
    // A run that waits is still `working`, but no process holds it.
    const atRest = latest.filter(({ state, holder }) => state === "working" && !holder).map(({ id }) => id);
    const runs = [count, latest[0]?.id, latest[0]?.state, latest[0]?.updatedAt, sha256(atRest.join())].join();
    return Response.json({ runs, approvals, decided } satisfies AgentNews);
  });

  app.get("/operator/decided", async (c) => {
    return Response.json(await runtime.approvals.index.decidedBy(callerOf(c).groups ?? []));
  });
}
