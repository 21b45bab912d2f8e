/** Asks the running `up` how it differs from its files, or to take them up. Only it knows its own environment. */

import { readText, send } from "../a2a/client/http.ts";
import { bearer } from "../access/peer-credentials.ts";
import { TeamError } from "../core/errors.ts";
import { ignore } from "../core/waiting.ts";
import type { Change } from "../team/reload/fingerprint.ts";
import type { Drift, Reloaded } from "../team/reload/live-team.ts";
import { RELOAD_PATH } from "../team/reload/routes.ts";
import { tell, warn } from "./terminal.ts";
import { runningUp, type UpRecord } from "./up-record.ts";

/** A reload may wait for another, and each for an agent that is slow to start. */
const TIMEOUT_MS = { GET: 30_000, POST: 600_000 };

export async function askUp<Answer>(
  { url, key, token }: UpRecord,
  method: "GET" | "POST",
  query = "",
): Promise<Answer> {
  // It has just proved who it is by its key, so its certificate need not.
  const trust = { tls: { rejectUnauthorized: false }, portKeys: key ? [key] : [] };
  const signal = AbortSignal.timeout(TIMEOUT_MS[method]);
  const response = await send(url + RELOAD_PATH + query, { method, headers: bearer(token), signal, ...trust });
  const answer = JSON.parse(await readText(response));
  if (response.statusCode !== 200) throw TeamError.from(answer.error);
  return answer;
}

/** Undefined unless a team is up and differs. */
export async function driftOf(teamFile: string): Promise<Drift | undefined> {
  const up = await runningUp(teamFile);
  const drift = up?.token ? await askUp<Drift>(up, "GET").catch(ignore) : undefined;
  return drift && (drift.mistake || drift.changes.length > 0 || drift.warnings.length > 0) ? drift : undefined;
}

function listed(changes: Change[]): string {
  return changes.map(({ agent, parts }) => (parts.length > 0 ? `${agent} (${parts.join(", ")})` : agent)).join(", ");
}

export function driftText({ changes, warnings, mistake, needsRestart }: Drift): string {
  if (mistake) return `The running team differs from its files, which have a mistake: ${mistake.message}`;
  const remedy = needsRestart ?? "Run `a2a-team reload`.";
  const changed = `The running team differs from its files: ${listed(changes)}. ${remedy}`;
  return [...(changes.length > 0 ? [changed] : []), ...warnings].join("\n");
}

export function tellReloaded({ changes, warnings }: Reloaded): void {
  for (const warning of warnings) warn(warning);
  tell(changes.length > 0 ? `Reloaded ${listed(changes)}.` : "Nothing has changed.");
}
