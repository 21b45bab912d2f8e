import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { readText, send } from "../a2a/client/http.ts";
import { instanceOf, stateDirOf, upRecordPath } from "../config/state-folder.ts";
import { outlineOf } from "../config/team-outlines.ts";
import { ignore } from "../core/waiting.ts";

/** What `up` leaves for `down`. It is found even when the team file is broken by now. */
export interface UpRecord {
  pid: number;
  /** The console, whose `/health` gives its process id. */
  url: string;
  /** The state folder that it was written in, which a copy of the record is not in. Release 0.1.0 wrote none. */
  instance?: string;
}

export function writeUpRecord(stateDir: string, record: UpRecord): void {
  // A copy of the folder may share the file with the original, through a hard link.
  removeUpRecord(stateDir);
  writeFileSync(upRecordPath(stateDir), JSON.stringify({ ...record, instance: instanceOf(stateDir) }));
}

export function removeUpRecord(stateDir: string): void {
  rmSync(upRecordPath(stateDir), { force: true });
}

/** The running `up`. Its own word is asked for, since a killed one's process id may be someone else's by now. */
export async function runningUp(teamFile: string): Promise<UpRecord | undefined> {
  const stateDir = stateDirOf(teamFile);
  if (!existsSync(upRecordPath(stateDir))) return undefined;
  const record: UpRecord = JSON.parse(readFileSync(upRecordPath(stateDir), "utf8"));
  if (record.instance && record.instance !== instanceOf(stateDir)) return undefined;
  const health = await send(`${record.url}/health`, { method: "GET", headers: {}, signal: AbortSignal.timeout(5000) })
    .then(async (response): Promise<{ pid?: number; team?: string }> => JSON.parse(await readText(response)))
    .catch(ignore);
  const isOurs = record.instance || health?.team === (outlineOf(teamFile).name ?? health?.team);
  return isOurs && health?.pid === record.pid ? record : undefined;
}
