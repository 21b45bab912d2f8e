/** Looks at a team's agents from outside. */

import { readChunks, readText, send } from "../a2a/client/http.ts";
import { isAddressProof } from "../access/address-proof.ts";
import { audienceOf, tokenSigner } from "../access/agent-token.ts";
import { OPERATOR, privateKeyOf, storedKeysOf } from "../access/keys.ts";
import { bearer } from "../access/peer-credentials.ts";
import { trustOf } from "../access/tls.ts";
import { instanceOf, isCopyOf } from "../config/state-folder.ts";
import type { TeamFile } from "../config/team-file.ts";
import type { Probe } from "../core/define-agent.ts";
import { newId } from "../core/ids.ts";
import type { AgentStatus, Health } from "../server/operator-routes.ts";
import { addressOf } from "./slices.ts";

const TIMEOUT_MS = 5000;
/** A request waits behind the proof, and must not fail because the agent is busy or still starting. */
const PROOF_TIMEOUT_MS = 30_000;

const PROBE_TIMEOUT_MS = 60_000;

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

/** Whether the address is known to be the agent's, by its certificate or by its key. Ask before sending a token there. */
export async function holdsAddress(team: TeamFile, name: string, address: string): Promise<boolean> {
  if (address.startsWith("https:")) return true;
  const nonce = newId();
  try {
    const signal = AbortSignal.timeout(PROOF_TIMEOUT_MS);
    const response = await send(`${address}/operator/proof/${nonce}`, { method: "GET", headers: {}, signal });
    const challenge = { nonce, address: response.socket.remoteAddress, port: response.socket.remotePort };
    let proof = "";
    await readChunks(response, { peer: name, maxBytes: 1000 }, (text) => {
      proof += text;
      return false;
    });
    // A running agent keeps its old key after a rotation.
    return storedKeysOf(team, name).some((key) => isAddressProof(proof, challenge, key));
  } catch {
    return false;
  }
}

/** A `public_url` may lead to a proxy or another machine, where no port can be proved. The team file vouches for it. */
export function isPublicAddress(team: TeamFile, name: string, address: string): boolean {
  const agent = team.agents.get(name);
  return (
    !!agent?.public_url && address === addressOf(agent) && address !== addressOf({ ...agent, public_url: undefined })
  );
}

/** A copy of a team's folder has its name and keys too. An agent with a `public_url` may run from anywhere. */
function isThisAgent(team: TeamFile, name: string, health: Omit<Health, "status"> | undefined): boolean {
  if (health?.team !== team.settings.name || health.agent !== name) return false;
  if (isCopyOf(team.stateDir, health.instance)) return false;
  return health.instance === instanceOf(team.stateDir) || team.agents.get(name)?.public_url !== undefined;
}

/** Whether this very agent answers at the address. */
export async function isUp(team: TeamFile, name: string, address: string): Promise<boolean> {
  const health = await read<Health>(team, name, `${address}/health`, AbortSignal.timeout(TIMEOUT_MS));
  return isThisAgent(team, name, health) && (isPublicAddress(team, name, address) || holdsAddress(team, name, address));
}

function operatorToken(team: TeamFile, name: string): Promise<string> {
  return tokenSigner(OPERATOR, privateKeyOf(team, OPERATOR), audienceOf(team.settings.name, name))(OPERATOR);
}

/** What the agent's own `probe` finds, in its own process and with its own variables. */
export async function probesOf(team: TeamFile, name: string, address: string): Promise<Probe[]> {
  const signal = AbortSignal.timeout(PROBE_TIMEOUT_MS);
  const probes = await read<Probe[]>(team, name, `${address}/operator/probes`, signal, await operatorToken(team, name));
  return Array.isArray(probes)
    ? probes
    : [{ subject: "probe", ok: false, detail: "It gave no list of findings within a minute." }];
}

export async function statusOf(team: TeamFile, name: string, address: string): Promise<AgentState> {
  const token = await operatorToken(team, name);
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  const status = await read<AgentStatus>(team, name, `${address}/operator/status`, timeout, token);
  if (!status || !isThisAgent(team, name, status)) return { health: timeout.aborted ? "unresponsive" : "down" };
  return { health: status.error ? "unavailable" : "up", ...status };
}
