import { quotaFor, quotasOf } from "../../config/quotas.ts";
import type { TeamFile } from "../../config/team-file.ts";
import type { UsageServices } from "../../server/console/routes/usage.ts";
import { listedRun, listRuns, rateRun, ratingOfRun } from "../runs/runs.ts";
import { quotaOf, usageOf } from "../runs/usage.ts";

const PAGE = 20;
const FILTERS = { unanswered: { basis: "none" }, down: { rated: "down" } } as const;

export function usageServices(team: TeamFile): Omit<UsageServices, "authenticate"> {
  return {
    usage: (query) => usageOf(team, query),
    async questions(list, query) {
      const runs = (await listRuns(team, { ...query, ...FILTERS[list], limit: PAGE + 1 })).map(listedRun);
      const questions = runs.slice(0, PAGE).map(({ run, person, request, startedAt, rating }) => {
        return { run, person, request, startedAt, note: rating?.note ?? null };
      });
      return { questions, next: runs.length > PAGE ? questions.at(-1)?.run : undefined };
    },
    // Every page asks, and most people have none.
    quota: async (person) => (quotaFor(quotasOf(team), person) ? quotaOf(team, person) : null),
    rating: (run, person) => ratingOfRun(team, run, person),
    rate: (run, given, person) => rateRun(team, run, given, person),
  };
}
