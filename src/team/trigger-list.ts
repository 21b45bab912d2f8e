import type { TeamFile } from "../config/team-file.ts";
import { type ListedTrigger, triggersOf } from "../config/triggers.ts";
import { HOOKS_PATH } from "../server/triggers/hooks.ts";
import { requireAgent } from "./load.ts";
import { addressOf } from "./slices.ts";

const TIMES_SHOWN = 3;

export async function listTriggers(team: TeamFile): Promise<ListedTrigger[]> {
  const listed: ListedTrigger[] = [];
  for (const trigger of triggersOf(team)) {
    const { name, to, person: as } = trigger;
    if ("webhook" in trigger) {
      const url = `${addressOf(requireAgent(team, to))}${HOOKS_PATH}/${encodeURIComponent(name)}`;
      listed.push({ name, to, as, signature: trigger.webhook.signature, url });
      continue;
    }
    const { cron, timezone } = trigger;
    const after = (await import("../core/cron.ts")).cronTimes(cron, timezone);
    const next: string[] = [];
    for (let time = after(Date.now()); next.length < TIMES_SHOWN && time < Infinity; time = after(time))
      next.push(new Date(time).toISOString());
    listed.push({ name, to, as, cron, timezone, next });
  }
  return listed;
}
