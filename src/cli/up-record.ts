import { rmSync } from "node:fs";
import type { IncomingMessage } from "node:http";
import { PROOF_PATH } from "../a2a/address-proof.ts";
import { readText, send } from "../a2a/client/http.ts";
import { isProof } from "../a2a/client/proving-agent.ts";
import { replacePrivateFile } from "../access/private-file.ts";
import { isFromOwnAccount } from "../access/socket-owner.ts";
import { instanceOf, requireOwnState, stateDirOf, upRecordPath, upRecordText } from "../config/state-folder.ts";
import type { TeamFile } from "../config/team-file.ts";
import { outlineOf } from "../config/team-outlines.ts";
import { newId } from "../core/ids.ts";
import { ignore } from "../core/waiting.ts";

/** What `up` leaves for `down` and `reload`. It is found even when the team file is broken by now. */
export interface UpRecord {
  pid: number;
  /** The console. */
  url: string;
  /** The public half of a key that only that process has. Release 0.1.0 wrote none. */
  key?: string;
  /** The state folder that it was written in, which a copy of the record is not in. Release 0.1.0 wrote none. */
  instance?: string;
  /** With which a command has the team reloaded, or compared with its files. Earlier releases wrote none. */
  token?: string;
  /** Where each agent listens, which an edit of the team file does not change until a reload. */
  ports?: Record<string, number>;
  /** The team's `drain`. */
  drainMs?: number;
}

export function writeUpRecord(stateDir: string, record: UpRecord): void {
  replacePrivateFile(upRecordPath(stateDir), JSON.stringify({ ...record, instance: instanceOf(stateDir) }));
}

export function removeUpRecord(stateDir: string): void {
  rmSync(upRecordPath(stateDir), { force: true });
}

/** No credential goes along and the answer is checked, so the console's certificate need not be. */
function get(url: string): Promise<IncomingMessage> {
  const tls = { rejectUnauthorized: false };
  return send(url, { method: "GET", headers: {}, tls, signal: AbortSignal.timeout(5000) });
}

async function isAlive({ pid, url, key }: UpRecord, teamFile: string): Promise<boolean> {
  const nonce = newId();
  if (key) return isProof(await get(`${url}${PROOF_PATH}/${nonce}`), nonce, [key]);
  // Without a key, only a process of this account is believed.
  const response = await get(`${url}/health`);
  const isOwn = await isFromOwnAccount(response.socket);
  const health: { pid?: number; team?: string } = JSON.parse(await readText(response));
  return isOwn && health.pid === pid && health.team === (outlineOf(teamFile).name ?? health.team);
}

/** The running `up`. It must prove itself, since a killed one's process id and port may be someone else's by now. */
export async function runningUp(teamFile: string): Promise<UpRecord | undefined> {
  requireOwnState(teamFile);
  const stateDir = stateDirOf(teamFile);
  const text = upRecordText(stateDir);
  if (text === "") return undefined;
  const record: UpRecord = JSON.parse(text);
  if (record.instance && record.instance !== instanceOf(stateDir)) return undefined;
  return (await isAlive(record, teamFile).catch(ignore)) ? record : undefined;
}

/** The ports of the running agents that are not where the file has them by now. Most often `up` need not be asked. */
export async function movedPorts({ path, stateDir, agents }: TeamFile): Promise<Map<string, number>> {
  const { ports = {} }: Partial<UpRecord> = JSON.parse(upRecordText(stateDir) || "{}");
  const moved = Object.entries(ports).filter(([name, port]) => agents.get(name)?.port !== port);
  return new Map(moved.length > 0 && (await runningUp(path)) ? moved : []);
}
