import { TeamError } from "../../../core/errors.ts";
import type { QuotaState } from "../../../core/task/quota.ts";
import type { Rating } from "../../../core/task/rating.ts";
import { sinceOf, type UsageQuery, type UsageRow } from "../../../core/task/usage.ts";
import { readJson } from "../../http/body.ts";
import type { App } from "../../http/context.ts";
import { type Authenticating, adminOf, callerOf } from "../caller.ts";
import type { QuestionList, QuestionPage, TeamUsage } from "../usage-api.ts";

export interface UsageServices extends Authenticating {
  usage(query: UsageQuery): Promise<UsageRow[]>;
  questions(list: QuestionList, query: { since: number; before: string | undefined }): Promise<QuestionPage>;
  quota(person: string): Promise<QuotaState | null>;
  /** These two throw unless the run is the person's. */
  rating(run: string, person: string): Promise<Rating | null>;
  rate(run: string, given: unknown, person: string): Promise<Rating>;
}

export function usageRoutes(app: App, services: UsageServices): void {
  app.get("/api/usage", async (c) => {
    await adminOf(c, services, "see the team's usage");
    const since = sinceOf(c.req.query("since") ?? "");
    const by = (grouping: keyof TeamUsage): Promise<UsageRow[]> => services.usage({ by: grouping, since });
    return c.json({ day: await by("day"), person: await by("person"), agent: await by("agent") } satisfies TeamUsage);
  });

  app.get("/api/questions", async (c) => {
    await adminOf(c, services, "see other people's questions");
    const { list, since = "", before } = c.req.query();
    if (list === "unanswered" || list === "down")
      return c.json(await services.questions(list, { since: sinceOf(since), before }));
    throw new TeamError("invalid_params", "There is no such list.", { hint: "Give list=unanswered or list=down." });
  });

  app.get("/api/quota", async (c) => c.json(await services.quota((await callerOf(c, services)).person)));

  app.get("/api/runs/:run/rating", async (c) => {
    return c.json(await services.rating(c.req.param("run"), (await callerOf(c, services)).person));
  });

  app.put("/api/runs/:run/rating", async (c) => {
    const { person } = await callerOf(c, services);
    return c.json(await services.rate(c.req.param("run"), await readJson(c), person));
  });
}
