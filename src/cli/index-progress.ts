import type { TeamFile } from "../config/team-file.ts";
import type { IndexReport } from "../core/agent/define-agent.ts";
import { updateIndexes } from "../team/agent/local-hooks.ts";
import { oneLine, printable, tell } from "./terminal.ts";

const BAR_CELLS = 20;
const LINE_EVERY_MS = 10_000;
const CLEAR_LINE = "\r\u001b[K";

/** Brings the indexes up to date, with a progress bar on a terminal, and elsewhere a line now and then. */
export async function indexWithProgress(team: TeamFile, { modules = false } = {}): Promise<Map<string, IndexReport>> {
  const { stderr } = process;
  let toldAt = Date.now();
  try {
    return await updateIndexes(team, { modules }, (agent, { done, total, file }) => {
      const bar = "█".repeat(Math.round((BAR_CELLS * done) / Math.max(total, 1))).padEnd(BAR_CELLS, "░");
      if (stderr.isTTY) stderr.write(`${CLEAR_LINE}${agent} ${bar} ${done}/${total} ${printable(oneLine(file, 20))}`);
      else if (Date.now() - toldAt >= LINE_EVERY_MS) {
        toldAt = Date.now();
        tell(`${agent}: indexed ${done} of ${total} files`);
      }
    });
  } finally {
    if (stderr.isTTY) stderr.write(CLEAR_LINE);
  }
}
