import { createHash } from "node:crypto";
import { sleep } from "../../src/core/waiting.ts";
import { type Backend, childrenOf, type Servers, type UpTeam } from "../scale/processes.ts";

type FaultKind = "kill" | "freeze" | "redis" | "postgres";

/** `chance` lies in [0, 1), and picks the replica or the length of the outage. */
export type Fault = { kind: FaultKind; chance: number };

const KINDS: Record<Backend, FaultKind[]> = {
  redis: ["kill", "freeze", "redis", "postgres"],
  postgres: ["kill", "freeze", "postgres"],
  // A process that is frozen inside a SQLite transaction holds the file's lock, and so stops the others.
  sqlite: ["kill"],
};

function chanceOf(...seeds: unknown[]): number {
  return createHash("sha256").update(seeds.join(" ")).digest().readUInt32BE() / 2 ** 32;
}

/** The kinds in equal shares, in an order that the seed fixes. */
export function faultsFor(backend: Backend, seed: number, count: number): Fault[] {
  const kinds = KINDS[backend];
  return Array.from({ length: count }, (_, n) => ({ n, order: chanceOf(seed, "order", n) }))
    .sort((a, b) => a.order - b.order)
    .map(({ n }) => ({ kind: kinds[n % kinds.length]!, chance: chanceOf(seed, n) }));
}

/** Resolves when the fault is over. A killed replica is left for `up` to restart. */
export async function inject(
  { kind, chance }: Fault,
  { team, servers, leaseMs }: { team: UpTeam; servers: Servers; leaseMs: number },
): Promise<void> {
  if (kind === "redis" || kind === "postgres") {
    await servers[kind]!.crash();
    await sleep(chance * leaseMs * 1.5);
    return servers[kind]!.start();
  }
  const replicas = childrenOf(team.supervisor.pid!);
  const pid = replicas[Math.floor(chance * replicas.length)]!;
  process.kill(pid, kind === "kill" ? "SIGKILL" : "SIGSTOP");
  if (kind === "kill") return;
  // Long enough for another replica to take its tasks and finish them before it wakes.
  await sleep(leaseMs * 2 + 1000);
  process.kill(pid, "SIGCONT");
}
