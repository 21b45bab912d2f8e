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

/** A line that names no task, such as what the agent's code prints, may be about any that ran at the time. */
function linesAbout(lines: string[], tasks: readonly TaskRow[]): boolean[] {
  const ids = new Set(tasks.map(({ id }) => id));
  const began = tasks.reduce((first, { createdAt }) => Math.min(first, createdAt), Infinity);
  const ended = tasks.reduce((last, { updatedAt }) => Math.max(last, updatedAt), 0) + AFTERMATH_MS;
  const before = lines.findLastIndex((line) => timeOf(line) < began);
  const after = lines.findIndex((line) => timeOf(line) > ended);
  return lines.map((line, index) => {
    const isMeanwhile = index > before && (after < 0 || index < after);
    const isOfTask = timeOf(line) > 0 && line.includes(',"task":"');
    return line.match(IDS)?.some((id) => ids.has(id)) || (isMeanwhile && !isOfTask);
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
