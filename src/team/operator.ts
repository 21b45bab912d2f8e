/** Looks at a team's agents from outside. */

import { readText, send } from "../a2a/client/http.ts";
import { audienceOf, tokenSigner } from "../access/agent-token.ts";
import { OPERATOR, privateKeyOf } from "../access/keys.ts";
import { bearer } from "../access/peer-credentials.ts";
import { trustOf } from "../access/tls.ts";
import { instanceOf } from "../config/state-folder.ts";
import type { TeamFile } from "../config/team-file.ts";
import type { AgentStatus, Health } from "../server/operator-routes.ts";

const TIMEOUT_MS = 3000;

async function read<T>(team: TeamFile, name: string, url: string, token?: string): Promise<T | undefined> {
  try {
    const response = await send(url, {
      method: "GET",
      headers: bearer(token),
      tls: trustOf(team.dir, team.agents.get(name)),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const body = await readText(response);
    return response.statusCode === 200 ? JSON.parse(body) : undefined;
  } catch {
    return undefined;
  }
}

/** Whether this very agent answers at the address. One with a `public_url` may run from anywhere. */
export async function isUp(team: TeamFile, name: string, address: string): Promise<boolean> {
  const health = await read<Health>(team, name, `${address}/health`);
  if (health?.team !== team.settings.name || health.agent !== name) return false;
  return health.instance === instanceOf(team.stateDir) || team.agents.get(name)?.public_url !== undefined;
}

/** Undefined when the agent is down. */
export async function statusOf(team: TeamFile, name: string, address: string): Promise<AgentStatus | undefined> {
  const sign = tokenSigner(OPERATOR, privateKeyOf(team, OPERATOR), audienceOf(team.settings.name, name));
  return read<AgentStatus>(team, name, `${address}/operator/status`, await sign(OPERATOR));
}
