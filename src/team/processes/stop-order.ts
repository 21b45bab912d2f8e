import type { TeamFile } from "../../config/team-file.ts";
import { callersOf } from "../../config/topology.ts";
import { abortable, ignore } from "../../core/waiting.ts";
import { allOrFirstError } from "./host.ts";
import type { Drain } from "./process-life.ts";

interface Stoppable {
  stop(...drain: Drain): Promise<void>;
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
