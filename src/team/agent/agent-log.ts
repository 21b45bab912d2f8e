import { appendFileSync, existsSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { makeStateFolder } from "../../config/state-folder.ts";

const MAX_LOG_BYTES = 10_000_000;

/** Appends to an agent's log file, of which one full predecessor is kept. With `echo`, to standard error too. */
export function logWriter(dataDir: string, echo: boolean): (line: string) => void {
  const path = join(dataDir, "agent.log");
  return (line) => {
    if (echo) process.stderr.write(line);
    try {
      if (!existsSync(dataDir)) makeStateFolder(dataDir);
      if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES) renameSync(path, `${path}.1`);
      appendFileSync(path, line, { mode: 0o600 });
    } catch {
      // A full or read-only disk must not stop the agent, and leaves only this place to say anything.
      if (!echo) process.stderr.write(line);
    }
  };
}
