import { open } from "node:fs/promises";
import { join } from "node:path";
import type { Slice } from "../../config/slice.ts";
import { hasCode } from "../../core/errors.ts";
import type { TaskRow } from "../../store/store.ts";
import { dataDirOf } from "../agent/agent-context.ts";

const IDS = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/g;
/** A line about a task may follow its end. */
const AFTERMATH_MS = 1000;

function timeOf(line: string): number {
  return Date.parse(/^\{"time":"([^"]+)"/.exec(line)?.[1] ?? "");
}

/** Tells whether any of the tasks ran between two moments. */
function runningOf(tasks: readonly TaskRow[]): (from: number, to: number) => boolean {
  const sorted = tasks.toSorted((a, b) => a.createdAt - b.createdAt);
  const lastEnds = [-Infinity];
  for (const { updatedAt } of sorted) lastEnds.push(Math.max(lastEnds.at(-1) ?? 0, updatedAt + AFTERMATH_MS));
  return (from, to) => {
    let [begun, later] = [0, sorted.length];
    while (begun < later) {
      const middle = (begun + later) >> 1;
      if ((sorted[middle]?.createdAt ?? 0) <= to) begun = middle + 1;
      else later = middle;
    }
    return (lastEnds[begun] ?? 0) >= from;
  };
}

/** Gives each line that has no time that of the line before it. */
function filled(times: readonly number[], first: number): number[] {
  const known = [first];
  for (const time of times) known.push(time || (known.at(-1) ?? first));
  return known.slice(1);
}

/** A line that names no task may be about any that ran at its time. What the agent's code prints lies between two times. */
function linesAbout(lines: string[], tasks: readonly TaskRow[]): boolean[] {
  const ids = new Set(tasks.map(({ id }) => id));
  const wasRunning = runningOf(tasks);
  const times = lines.map(timeOf);
  const [before, after] = [filled(times, 0), filled(times.toReversed(), Infinity).reverse()];
  return lines.map((line, index) => {
    // Several processes write here, so two times may stand in either order.
    const span = [before[index] ?? 0, after[index] ?? Infinity];
    const isOfTask = timeOf(line) > 0 && line.includes(',"task":"');
    const isMeanwhile = !isOfTask && wasRunning(Math.min(...span), Math.max(...span));
    return line.match(IDS)?.some((id) => ids.has(id)) || isMeanwhile;
  });
}

/** Lines are overwritten in place, byte for byte, since other processes go on adding to these files. */
export async function eraseFromLogs(agent: Pick<Slice, "stateDir" | "name">, tasks: readonly TaskRow[]): Promise<void> {
  const own = join(dataDirOf(agent), "agent.log");
  for (const path of tasks.length > 0 ? [own, `${own}.1`, join(agent.stateDir, "up.log")] : []) {
    const file = await open(path, "r+").catch((error) => (hasCode(error, "ENOENT") ? null : Promise.reject(error)));
    if (!file) continue;
    try {
      const lines = (await file.readFile("latin1")).split("\n");
      const goes = linesAbout(lines, tasks);
      let at = 0;
      for (const [index, line] of lines.entries()) {
        if (goes[index] && line.trim()) await file.write(" ".repeat(line.length), at);
        at += line.length + 1;
      }
      await file.sync();
    } finally {
      await file.close();
    }
  }
}
