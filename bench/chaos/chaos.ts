import { messageOf } from "../../src/core/errors.ts";
import { sleep } from "../../src/core/waiting.ts";
import { clientConnection, request } from "../../src/team/client/client.ts";
import { type Backend, inParallel, type Servers, startServers, type UpTeam, up } from "../scale/processes.ts";
import { AGENTS, type Audit, audit, entriesOf, type Sight, type Watched } from "./audit.ts";
import { type Fault, faultsFor, inject } from "./faults.ts";

const LEASE_MS = 2000;
const CLIENTS = 24;
const RUN_TIMEOUT_MS = 100_000;

export interface Plan {
  backend: Backend;
  seed: number;
  runs: number;
  faults: number;
}

async function watch(url: string, n: number): Promise<Watched> {
  const sights: Sight[] = [];
  try {
    const { state, text } = await request(
      clientConnection("front", url, true, undefined),
      { content: { text: String(n) } },
      {
        signal: AbortSignal.timeout(RUN_TIMEOUT_MS),
        onUpdate: (task) => void sights.push({ text: task.text, entries: entriesOf(task.timeline) }),
      },
    );
    return { state, text, sights };
  } catch (error) {
    return { state: `lost (${messageOf(error)})`, text: "", sights };
  }
}

/** Each fault gets its share of the runs, and strikes when a third of them have ended and others are under way. */
async function drive(team: UpTeam, servers: Servers, runs: number, faults: Fault[]): Promise<Watched[]> {
  const watched: Watched[] = [];
  for (const [index, fault] of faults.entries()) {
    const first = Math.floor((index * runs) / faults.length);
    const share = Math.floor(((index + 1) * runs) / faults.length) - first;
    let ended = 0;
    let healed: Promise<unknown> | undefined;
    await inParallel(share, Math.min(CLIENTS, Math.ceil(share / 2)), async (offset) => {
      // Staggered starts put the runs at different hops when the fault strikes.
      await sleep((offset * 37) % 300);
      watched[first + offset] = await watch(team.url, first + offset);
      ended += 1;
      if (ended > share / 3) healed ??= inject(fault, { team, servers, leaseMs: LEASE_MS });
    });
    await healed;
  }
  // A replica that has just thawed gets its chance to do harm.
  await sleep(500);
  return watched;
}

export async function chaos({ backend, seed, runs, faults }: Plan): Promise<Audit & { dir: string }> {
  const servers = await startServers(backend);
  try {
    const members = AGENTS.map((name, hop) => [name, { replicas: 2, calls: AGENTS.slice(hop + 1, hop + 2) }]);
    const settings = { ...servers.settings, lease: `${LEASE_MS}ms` };
    const team = await up(new URL("./hop.mjs", import.meta.url), settings, Object.fromEntries(members));
    const watched = await drive(team, servers, runs, faultsFor(backend, seed, faults)).finally(team.stop);
    const found = await audit(team.dir, servers.settings.store, watched);
    if (found.violations.length === 0) await team.close();
    return { ...found, dir: team.dir };
  } finally {
    await servers.close();
  }
}
