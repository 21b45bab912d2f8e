import type { TeamFile } from "../config/team-file.ts";
import { triggersOf } from "../config/triggers.ts";
import { HOOKS_PATH } from "../server/triggers/hooks.ts";
import { requireAgent } from "../team/load.ts";
import { addressOf } from "../team/slices.ts";
import { print, printTable } from "./terminal.ts";

const TIMES_SHOWN = 3;

export type ListedTrigger = { name: string; to: string; as: string } & (
  | { cron: string; timezone: string; next: string[] }
  | { signature: string; url: string }
);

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

/** Such as `Mon 2027-01-04 09:00`. Swedish writes dates as ISO 8601 does. */
function localTime(time: string, timeZone: string): string {
  const date = new Date(time);
  const weekday = date.toLocaleString("en", { timeZone, weekday: "short" });
  return `${weekday} ${date.toLocaleString("sv", { timeZone }).replace(/:00$/, "")}`;
}

export function printTriggers(triggers: readonly ListedTrigger[]): void {
  if (triggers.length === 0) return;
  const when = (trigger: ListedTrigger): string =>
    "url" in trigger
      ? `POST ${trigger.url} (${trigger.signature} signature)`
      : `${trigger.next.map((time) => localTime(time, trigger.timezone)).join(", ")} (${trigger.timezone})`;
  printTable(
    ["TRIGGER", "TO", "AS", "NEXT"],
    triggers.map((trigger) => [trigger.name, trigger.to, trigger.as, when(trigger)]),
  );
  print();
}
