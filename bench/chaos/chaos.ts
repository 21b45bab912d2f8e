import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { sleep } from "../../src/core/waiting.ts";
import { sparePort } from "../../tests/support/services.ts";
import { type Backend, type Servers, startServers, type UpTeam, up } from "../scale/processes.ts";
import { type Audit, audit, isAudited } from "./audit.ts";
import { CLIENTS, HOOK_SECRET, play, type Watched } from "./clients.ts";
import { type Fault, faultsFor, inject } from "./faults.ts";
import { readStores } from "./stores.ts";
import { CRON, owedTicks, tickOf, type Uptime } from "./ticks.ts";

const LEASE_MS = 2000;
const REPLICAS = 3;
const START_GAP_MS = 200;
const MAX_UNDER_WAY = 48;
const SETTLE_MS = 30_000;

const TRIGGERS = {
  tick: { cron: CRON, to: "back", as: "shop", text: "tick" },
  order: { webhook: { signature: "standard", secret: HOOK_SECRET }, to: "back", as: "shop" },
};

export interface Plan {
  backend: Backend;
  seed: number;
  runs: number;
  faults: number;
}

type Driven = { watched: Watched[]; uptime: Uptime };

/**
 * Runs start at an even pace, so a fault finds some at every stage. Each fault gets its share of the runs, and strikes
 * when half of them have started. The next share starts when it is over.
 */
async function drive(team: UpTeam, back: string, servers: Servers, runs: number, faults: Fault[]): Promise<Driven> {
  const from = Date.now();
  const outages: Uptime["outages"] = [];
  const played: Promise<Watched>[] = [];

  async function startUpTo(shares: number): Promise<void> {
    while (played.length < (shares * runs) / faults.length) {
      await played.at(-MAX_UNDER_WAY);
      played.push(play({ front: team.url, back }, played.length));
      await sleep(START_GAP_MS);
    }
  }

  async function strike(fault: Fault): Promise<void> {
    const struckAt = Date.now();
    await inject(fault, { team, servers, leaseMs: LEASE_MS });
    if (fault.kind === "postgres") outages.push({ from: struckAt, to: Date.now() });
  }

  for (const [index, fault] of faults.entries()) {
    await startUpTo(index + 0.5);
    await Promise.all([strike(fault), startUpTo(index + 1)]);
  }
  const watched = await Promise.all(played);
  const uptime = { from, to: Date.now(), outages };
  await settle(team.dir, servers.settings.store, uptime);
  return { watched, uptime };
}

/** A task may still owe its caller a word when the run ends. What is left after `SETTLE_MS` is for the audit. */
async function settle(dir: string, address: string | undefined, uptime: Uptime): Promise<void> {
  const lastTick = owedTicks(uptime).at(-1) ?? 0;
  while (Date.now() < uptime.to + SETTLE_MS) {
    // A replica that has just thawed also gets its chance to do harm.
    await sleep(500);
    const tasks = (await readStores(dir, address)).flat();
    const isQuiet = tasks.every((task) => task.row.dueAt === null || !isAudited(task, uptime));
    if (isQuiet && tasks.some((task) => tickOf(task) >= lastTick)) return;
  }
}

export async function chaos({ backend, seed, runs, faults }: Plan): Promise<Audit & { dir: string }> {
  const servers = await startServers(backend);
  try {
    const port = await sparePort();
    const members = {
      front: { replicas: REPLICAS, calls: ["middle"] },
      middle: { replicas: REPLICAS, calls: ["back"] },
      back: {
        replicas: REPLICAS,
        port,
        events_from: ["shop"],
        model: fileURLToPath(new URL("./model.mjs", import.meta.url)),
      },
    };
    const settings = { ...servers.settings, lease: `${LEASE_MS}ms`, clients: CLIENTS, triggers: TRIGGERS };
    const team = await up(new URL("./hop.mjs", import.meta.url), settings, members);
    const driving = drive(team, `http://127.0.0.1:${port}`, servers, runs, faultsFor(backend, seed, faults));
    const { watched, uptime } = await driving.finally(team.stop);
    const stores = await readStores(team.dir, servers.settings.store);
    const found = audit(team.dir, stores, watched, uptime);
    if (found.violations.length === 0) await team.close();
    else writeFileSync(join(team.dir, "witnesses.json"), JSON.stringify({ stores, watched, uptime }));
    return { ...found, dir: team.dir };
  } finally {
    await servers.close();
  }
}
