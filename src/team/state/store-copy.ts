import { existsSync } from "node:fs";
import type { TeamFile } from "../../config/team-file.ts";
import { TeamError } from "../../core/errors.ts";
import { type IndexLocation, indexFileOf, openIndex } from "../../documents/index/open.ts";
import { rebuild } from "../../documents/indexing.ts";
import { Presence } from "../../runtime/presence.ts";
import { type Copied, copyStore } from "../../store/copy.ts";
import { openPostgres, openStore, type StoreLocation, sqlitePathOf } from "../../store/open.ts";
import { openSpending, type SpendingLocation, spendingPathOf } from "../../store/spending/open.ts";
import { dataDirOf } from "../agent/agent-context.ts";

/** Copies each agent's SQLite history into the Postgres store that the team file now names. */
export async function copyTeamStores({ settings, agents, stateDir }: TeamFile): Promise<Map<string, Copied>> {
  const url = settings.store;
  if (!url) {
    throw new TeamError("usage", "The team file names no Postgres store to copy to.", {
      hint: "Set `store:` to a postgres:// address first.",
    });
  }
  const locations = [...agents.keys()]
    .map((name): StoreLocation => ({ team: settings.name, name, stateDir }))
    .filter((location) => existsSync(sqlitePathOf(location)));
  if (locations.length === 0) {
    throw new TeamError("usage", `There is no SQLite history in ${stateDir}.`, {
      hint: "Run this on the machine, and with the team file, that the team ran from.",
    });
  }
  for (const location of locations) await requireStopped(location, settings.lease);
  const copied = new Map<string, Copied>();
  for (const location of locations) {
    const target = await openPostgres(url, location);
    copied.set(location.name, await copyStore(sqlitePathOf(location), target).finally(() => target.close()));
    await copyKeptDocuments({ ...location, dataDir: dataDirOf(location) }, url);
  }
  await copySpending({ team: settings.name, stateDir }, url);
  return copied;
}

async function copySpending(location: SpendingLocation, store: string): Promise<void> {
  if (!existsSync(spendingPathOf(location))) return;
  const [from, to] = [await openSpending(location), await openSpending({ ...location, store })];
  try {
    for await (const page of from.entries()) await Promise.all(page.map((entry) => to.enter(entry)));
  } finally {
    await Promise.all([from.close(), to.close()]);
  }
}

/** The folder's documents are read again from the folder. What people attached or had kept exists only in the index. */
async function copyKeptDocuments(location: IndexLocation, url: string): Promise<void> {
  if (!existsSync(indexFileOf(location))) return;
  const [from, to] = [await openIndex(location, false), await openIndex({ ...location, store: url }, false)];
  try {
    const present = new Set((await to.ownEntries()).map(({ scope, name }) => `${scope}/${name}`));
    for (const entry of await from.ownEntries())
      if (!present.has(`${entry.scope}/${entry.name}`)) await rebuild(from, entry, to);
  } finally {
    await Promise.all([from.close(), to.close()]);
  }
}

/** A task that still runs from SQLite would run a second time from Postgres. */
async function requireStopped(location: StoreLocation, leaseMs: number): Promise<void> {
  const store = await openStore(location);
  const presence = new Presence(store, leaseMs);
  const live = await presence.live().finally(() => store.close());
  if (live.every((id) => id === presence.id)) return;
  throw new TeamError("usage", `${location.name} is still running on its SQLite store.`, {
    hint: "Stop the team with `a2a-team down`, and copy then.",
  });
}
