/** Stores that no agent runs on: those of evals, what `store copy` has left, and those of agents that are gone. */

import { readdirSync } from "node:fs";
import { relative } from "node:path";
import type { TeamFile } from "../../config/team-file.ts";
import { isServed } from "../../config/topology.ts";
import { isEmpty } from "../../core/task/erasure.ts";
import { ignore } from "../../core/waiting.ts";
import { type ErasureSteps, personOfRun } from "../../runtime/erasure/eraser.ts";
import { holdingsOf, type Keeping } from "../../runtime/erasure/holdings.ts";
import { openStore, type StoreLocation, storedAgents } from "../../store/open.ts";
import { dataDirOf } from "../agent/agent-context.ts";
import { openAgent } from "../agent/open-agent.ts";
import { evalFolders } from "../eval/history.ts";
import { roleOf } from "../load.ts";
import { configuredAddresses, sliceOf } from "../slices.ts";
import { eraseFromLogs } from "./logs.ts";

export interface Place extends ErasureSteps {
  /** An agent's name, or an idle store's folder. */
  name: string;
  /** Why not all of it can be searched. */
  warning?: string | undefined;
}

type OnClose = (close: () => Promise<void>) => void;

async function locationsOf(team: TeamFile): Promise<StoreLocation[]> {
  const { name, store } = team.settings;
  const served = [...team.agents].flatMap(([name, agent]) => (isServed(agent) ? [name] : []));
  const own = { team: name, stateDir: team.stateDir, store };
  const left = [...(store ? [team.stateDir] : []), ...evalFolders(team)].map((stateDir) => ({ team: name, stateDir }));
  const locations: StoreLocation[] = [];
  for (const place of [own, ...left]) {
    const idle = (await storedAgents(place, served)).filter((agent) => place !== own || !served.includes(agent));
    locations.push(...idle.map((agent) => ({ ...place, name: agent })));
  }
  return locations;
}

async function openIdle(team: TeamFile, location: StoreLocation, onClose: OnClose): Promise<Place> {
  const { name, stateDir } = location;
  const store = await openStore(location);
  onClose(() => store.close());
  const keeping: Keeping = { store, eraseFromLogs: (tasks) => eraseFromLogs(location, tasks) };
  const role = roleOf(team.agents.get(name) ?? {});
  if (role?.erasable) {
    const asItWas = { ...team, stateDir, settings: { ...team.settings, store: location.store } };
    const opened = await openAgent(role, sliceOf(asItWas, name, configuredAddresses(team)), ignore, store);
    onClose(opened.close);
    keeping.erasable = opened.erasable;
  }
  const folder = relative(team.stateDir, dataDirOf(location));
  const kept = location.store ? ["any documents that it kept"] : readdirSync(dataDirOf(location));
  const others = role ? [] : kept.filter((file) => !/^(tasks\.db|agent\.log)/.test(file));
  return {
    name: folder,
    warning:
      others.length > 0 ? `No agent runs on ${folder}, so these are not searched: ${others.join(", ")}.` : undefined,
    personOf: (run) => personOfRun(store, run),
    list: async (erasure) => (await holdingsOf(keeping, erasure)).listing,
    // Nobody would go on with a record here, so it is erased at once.
    async stop(erasure) {
      const { listing, erase } = await holdingsOf(keeping, erasure);
      if (!erasure.runs || !isEmpty(listing)) await erase();
    },
    finish: async () => undefined,
  };
}

export async function openIdleStores(team: TeamFile, onClose: OnClose): Promise<Place[]> {
  const stores: Place[] = [];
  for (const location of await locationsOf(team)) stores.push(await openIdle(team, location, onClose));
  return stores;
}
