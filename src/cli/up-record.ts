import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { readText, send } from "../a2a/client/http.ts";
import { ignore } from "../core/waiting.ts";

/** What `up` leaves for `down`. It is found without reading the team file, which may be broken by now. */
export interface UpRecord {
  pid: number;
  /** The console, whose `/health` gives its process id. */
  url: string;
}

function pathOf(teamFile: string): string {
  return join(dirname(resolve(teamFile)), ".a2a-team", "up.json");
}

export function writeUpRecord(teamFile: string, record: UpRecord): void {
  mkdirSync(dirname(pathOf(teamFile)), { recursive: true, mode: 0o700 });
  writeFileSync(pathOf(teamFile), JSON.stringify(record));
}

export function removeUpRecord(teamFile: string): void {
  rmSync(pathOf(teamFile), { force: true });
}

/** The running `up`. Its own word is asked for, since a killed one's process id may be someone else's by now. */
export async function runningUp(teamFile: string): Promise<UpRecord | undefined> {
  if (!existsSync(pathOf(teamFile))) return undefined;
  const record: UpRecord = JSON.parse(readFileSync(pathOf(teamFile), "utf8"));
  const health = await send(`${record.url}/health`, { method: "GET", headers: {}, signal: AbortSignal.timeout(5000) })
    .then(async (response): Promise<{ pid?: number }> => JSON.parse(await readText(response)))
    .catch(ignore);
  return health?.pid === record.pid ? record : undefined;
}
