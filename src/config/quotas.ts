import type { Quota } from "../core/task/quota.ts";
import type { TeamFile } from "./team-file.ts";
import { isServed } from "./topology.ts";
import { clientNameOf, triggersOf } from "./triggers.ts";

/** By the client's name. */
export type Quotas = Record<string, Quota>;

/** Whether a client or a trigger can begin a run at this agent. */
export function beginsRuns(team: TeamFile, name: string): boolean {
  const agent = team.agents.get(name);
  return !!agent && (agent.expose || (isServed(agent) && triggersOf(team, name).length > 0));
}

export function quotasOf({ settings }: TeamFile): Quotas {
  return Object.fromEntries(
    Object.entries(settings.clients ?? {}).flatMap(([name, { quota }]) =>
      quota ? [[name, { costUsd: quota.cost_usd, per: quota.per, setting: `clients.${name}.quota` }]] : [],
    ),
  );
}

export function quotaFor(quotas: Quotas, person: string): Quota | undefined {
  const client = clientNameOf(person);
  return Object.hasOwn(quotas, client) ? quotas[client] : undefined;
}
