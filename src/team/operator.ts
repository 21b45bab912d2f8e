/** Looks at a team's agents from outside. */

import { readText, send } from "../a2a/client/http.ts";
import { audienceOf, tokenSigner } from "../access/agent-token.ts";
import { OPERATOR, privateKeyOf } from "../access/keys.ts";
import { bearer } from "../access/peer-credentials.ts";
import { trustOf } from "../access/tls.ts";
import { instanceOf } from "../config/state-folder.ts";
import type { TeamFile } from "../config/team-file.ts";
import type { AgentStatus, Health } from "../server/operator-routes.ts";

const TIMEOUT_MS = 5000;

/** An agent is `unavailable` while it answers and cannot write its store. */
export type AgentState = { health: "up" | "unavailable" | "unresponsive" | "down" } & Partial<AgentStatus>;

/** The body under any HTTP status, since an agent that answers 503 is still running. */
async function read<T>(
  team: TeamFile,
  name: string,
  url: string,
  signal: AbortSignal,
  token?: string,
): Promise<T | undefined> {
  try {
    const tls = trustOf(team.dir, team.agents.get(name));
    return JSON.parse(await readText(await send(url, { method: "GET", headers: bearer(token), tls, signal })));
  } catch {
    return undefined;
  }
}

/** A copy of a team's folder has its name and keys too. An agent with a `public_url` may run from anywhere. */
function isThisAgent(team: TeamFile, name: string, health: Omit<Health, "status"> | undefined): boolean {
  if (health?.team !== team.settings.name || health.agent !== name) return false;
  return health.instance === instanceOf(team.stateDir) || team.agents.get(name)?.public_url !== undefined;
}

/** Whether this very agent answers at the address. */
export async function isUp(team: TeamFile, name: string, address: string): Promise<boolean> {
  return isThisAgent(team, name, await read<Health>(team, name, `${address}/health`, AbortSignal.timeout(TIMEOUT_MS)));
}

export async function statusOf(team: TeamFile, name: string, address: string): Promise<AgentState> {
  const sign = tokenSigner(OPERATOR, privateKeyOf(team, OPERATOR), audienceOf(team.settings.name, name));
  const token = await sign(OPERATOR);
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  const status = await read<AgentStatus>(team, name, `${address}/operator/status`, timeout, token);
  if (!status || !isThisAgent(team, name, status)) return { health: timeout.aborted ? "unresponsive" : "down" };
  return { health: status.error ? "unavailable" : "up", ...status };
}
