import type { TeamFile } from "../../config/team-file.ts";
import { callersOf } from "../../config/topology.ts";
import { abortable, ignore } from "../../core/waiting.ts";
import type { Share } from "../slices.ts";
import { allOrFirstError } from "./host.ts";
import { type Drain, drainOf } from "./process-life.ts";

interface Stoppable {
  stop(...drain: Drain): Promise<void>;
}

/**
 * The drain of a process whose agent now has the `next` share. Its tasks finish under the code that began them, unless
 * they would do so under rules that no longer hold, or could not reach their peers.
 */
export function drainUnder(old: Share, next: Share): Drain {
  const rules = ({ slice }: Share): string =>
    JSON.stringify(slice.rules, (key, value) => (key === "place" ? "" : value));
  const routes = ({ slice, grant }: Share): Map<string, string> =>
    new Map(
      slice.peers.map(({ edge, url }) => [edge.agent, `${url} ${grant.callees[edge.agent]} ${grant.privateKey}`]),
    );
  const now = routes(next);
  const hasMoved = [...routes(old)].some(([peer, route]) => (now.get(peer) ?? route) !== route);
  const [drainMs, finishMs] = drainOf(next.slice.shared);
  return [drainMs, hasMoved || rules(old) !== rules(next) ? 0 : finishMs];
}

/** Resolves when `others` have ended or their time to finish is over, with what is left of the drain. */
export async function drainAfter(others: unknown[], [drainMs, finishMs]: Drain): Promise<Drain> {
  const since = Date.now();
  if (finishMs > 0) await abortable(Promise.allSettled(others), AbortSignal.timeout(Math.ceil(finishMs))).catch(ignore);
  const left = (ms: number): number => Math.max(0, since + ms - Date.now());
  return [left(drainMs), left(finishMs)];
}

/**
 * An agent works on until its callers have stopped, since their runs cannot finish without it. Of agents that call
 * each other, the one that stands first in the file stops first.
 */
export function stopCallersFirst(
  { agents }: TeamFile,
  processes: ReadonlyMap<string, Stoppable[]>,
  drain: Drain,
): Promise<void> {
  const stops = new Map<string, Promise<void>>();
  const seen = new Set<string>();
  function stop(name: string, callers = callersOf(agents, name)): void {
    if (seen.has(name)) return;
    seen.add(name);
    for (const caller of callers) if (!agents.get(name)?.calls.some(({ agent }) => agent === caller)) stop(caller);
    const before = callers.map((caller) => stops.get(caller));
    const own = (left: Drain): Promise<void> =>
      allOrFirstError((processes.get(name) ?? []).map((one) => one.stop(...left)));
    stops.set(name, drainAfter(before, drain).then(own));
  }
  for (const name of [...agents.keys(), ...processes.keys()]) stop(name);
  return allOrFirstError([...stops.values()]);
}
