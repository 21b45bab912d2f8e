/** Reads what the team has spent straight from its stores, which works while it is down. */

import { anonymousOf } from "../../config/access-settings.ts";
import { quotaFor, quotasOf } from "../../config/quotas.ts";
import type { TeamFile } from "../../config/team-file.ts";
import { TeamError } from "../../core/errors.ts";
import { suggest } from "../../core/schema/problem.ts";
import { clientOwner, personOf } from "../../core/task/owner.ts";
import { periodOf, type QuotaState, quotaState } from "../../core/task/quota.ts";
import { dateOf, NO_USAGE, roundedUsd, type UsageQuery, type UsageRow } from "../../core/task/usage.ts";
import { enterPast } from "../../store/spending/entries.ts";
import { openSpending } from "../../store/spending/open.ts";
import type { Spending } from "../../store/spending/spending.ts";
import { eachLog } from "./runs.ts";

/** Stores from an earlier release are entered first. The spending store is opened, and so made, only if it is needed. */
async function withSpending<T>(team: TeamFile, read: (open: () => Promise<Spending>) => Promise<T>): Promise<T> {
  let opening: Promise<Spending> | undefined;
  const open = (): Promise<Spending> => {
    opening ??= openSpending({ team: team.settings.name, stateDir: team.stateDir, store: team.settings.store });
    return opening;
  };
  try {
    await eachLog(team, ({ store }, agent) => enterPast(store, agent, open).then(() => []));
    return await read(open);
  } finally {
    await (await opening)?.close();
  }
}

export function enterPastSpending(team: TeamFile): Promise<void> {
  return withSpending(team, async () => undefined);
}

/** Each agent counts the runs that begin at it, whether or not they call a model. */
function runCounts(team: TeamFile, { by, person, ...span }: UsageQuery): Promise<UsageRow[]> {
  return eachLog(team, async ({ store }, agent) => {
    const counts = await store.runs.count(by === "day" ? by : "owner", {
      ...span,
      owner: person && clientOwner(person),
    });
    const named = (key: string): string =>
      by === "day" ? dateOf(Number(key)) : by === "agent" ? agent : personOf(key);
    return counts.map(({ key, runs }) => ({ key: named(key), ...NO_USAGE, runs }));
  });
}

/** The dearest first, or days in their order. */
export async function usageOf(team: TeamFile, query: UsageQuery): Promise<UsageRow[]> {
  const spent = await withSpending(team, async (open) => (await open()).totals(query));
  const rows = new Map<string, UsageRow>();
  for (const part of query.by === "model" ? spent : [...spent, ...(await runCounts(team, query))]) {
    const row = rows.get(part.key) ?? { key: part.key, ...NO_USAGE };
    for (const name of Object.keys(NO_USAGE) as (keyof typeof NO_USAGE)[])
      row[name] = roundedUsd(row[name] + part[name]);
    rows.set(part.key, row);
  }
  const dearer = (a: UsageRow, b: UsageRow): number =>
    query.by === "day" ? 0 : b.costUsd - a.costUsd || b.runs - a.runs;
  return [...rows.values()].sort((a, b) => dearer(a, b) || (a.key < b.key ? -1 : 1));
}

/** Null for each person who has no quota. */
export function quotasFor(team: TeamFile, persons: readonly string[]): Promise<(QuotaState | null)[]> {
  const [quotas, now] = [quotasOf(team), Date.now()];
  async function stateOf(open: () => Promise<Spending>, person: string): Promise<QuotaState | null> {
    const quota = quotaFor(quotas, person);
    if (!quota) return null;
    const { spentUsd } = await (await open()).balance(person, periodOf(quota, now).firstDay, now);
    return quotaState(quota, spentUsd, now);
  }
  return withSpending(team, (open) => Promise.all(persons.map((person) => stateOf(open, person))));
}

export async function quotaOf(team: TeamFile, person: string): Promise<QuotaState | null> {
  return (await quotasFor(team, [person]))[0] ?? null;
}

/** Throws unless the team file lets this person in by name, or they have ever begun a run. */
export async function requirePerson(team: TeamFile, person: string): Promise<void> {
  const named = Object.entries(team.settings.clients ?? {}).flatMap(([name, { oidc }]) => (oidc ? [] : name));
  if (named.includes(person) || person === anonymousOf(team.settings)) return;
  const known = [...new Set([...named, ...(await runCounts(team, { by: "person" })).map(({ key }) => key)])];
  if (known.includes(person)) return;
  throw new TeamError("person_unknown", `Nobody named "${person}" is a client, or has asked this team anything.`, {
    hint: `\`a2a-team usage\` lists who has. ${known.length > 0 && known.length < 20 ? suggest(person, known) : ""}`.trim(),
  });
}
