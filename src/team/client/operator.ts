/** Looks at a team's agents from outside. */

import { type OriginAccess, readText, send } from "../../a2a/client/http.ts";
import { audienceOf, tokenSigner } from "../../access/agent-token.ts";
import { earlierKeysOf, hasKey, isExported, KEEPER, OPERATOR, privateKeyOf, storedKeysOf } from "../../access/keys.ts";
import { bearer } from "../../access/peer-credentials.ts";
import { trustOf } from "../../access/tls.ts";
import { instanceOf, isCopyOf } from "../../config/state-folder.ts";
import type { TeamFile } from "../../config/team-file.ts";
import type { TaskFile } from "../../core/agent/content.ts";
import type { Probe, Viewer } from "../../core/agent/define-agent.ts";
import { type ErrorInfo, TeamError } from "../../core/errors.ts";
import type { AgentStatus, Health } from "../../server/operator-routes.ts";
import { type OperatorRequest, viewerQuery } from "../../server/viewer.ts";
import { requireAgent } from "../load.ts";
import { provesPort } from "../slices.ts";
import { silent } from "./exchange.ts";

const TIMEOUT_MS = 5000;

const PROBE_TIMEOUT_MS = 60_000;

/** Adding a document takes as long as indexing it, and an erasure as long as copying the store. */
const WORK_TIMEOUT_MS = 600_000;

const KEYS_DIFFER: ErrorInfo = {
  code: "keys_differ",
  message:
    "It is up, but its keys differ from this command's, so its figures cannot be read. " +
    "Set A2A_TEAM_SECRET as it was when the agent started, or restart the agent.",
  transient: false,
};

/** An agent is `unavailable` while it answers and cannot write its store. */
export type AgentState = { health: "up" | "unavailable" | "unresponsive" | "down" } & Partial<AgentStatus>;

/** How whoever answers at this address is known to be the agent: by its certificate, or by its key. */
export function trustAt(team: TeamFile, name: string, address: string): Pick<OriginAccess, "tls" | "portKeys"> {
  const agent = requireAgent(team, name);
  const tls = trustOf(team.dir, agent);
  if (!provesPort(agent, address)) return { tls };
  // A running agent keeps its old key after a rotation.
  return { tls, portKeys: hasKey(team, name) ? storedKeysOf(team, name) : earlierKeysOf(team, name) };
}

/** The body under any HTTP status, since an agent that answers 503 is still running. */
async function read<T>(
  team: TeamFile,
  name: string,
  url: { address: string; path: string },
  signal: AbortSignal,
  token?: string,
): Promise<T | undefined> {
  try {
    const options = { headers: bearer(token), signal, ...trustAt(team, name, url.address) };
    return JSON.parse(await readText(await send(url.address + url.path, { method: "GET", ...options })));
  } catch {
    return undefined;
  }
}

/** A copy of a team's folder has its name and keys too. An agent with a `public_url` may run from anywhere. */
function isThisAgent(team: TeamFile, name: string, health: Omit<Health, "status"> | undefined): boolean {
  if (health?.team !== team.settings.name || health.agent !== name) return false;
  if (isCopyOf(team.stateDir, health.instance)) return false;
  return health.instance === instanceOf(team.stateDir) || team.agents.get(name)?.public_url !== undefined;
}

/** Whether this very agent answers at the address. */
export async function isUp(team: TeamFile, name: string, address: string): Promise<boolean> {
  const health = await read<Health>(team, name, { address, path: "/health" }, AbortSignal.timeout(TIMEOUT_MS));
  return isThisAgent(team, name, health);
}

/** An exported slice lacks the operator's key. Its own agent's key opens that agent's figures, and no other's. */
async function operatorToken(team: TeamFile, name: string): Promise<string | undefined> {
  if (requireAgent(team, name).elsewhere) return undefined;
  const [issuer, key] = isExported(team, OPERATOR) ? [KEEPER, name] : [OPERATOR, OPERATOR];
  return tokenSigner(issuer, privateKeyOf(team, key), audienceOf(team.settings.name, name))(issuer);
}

/** What the agent's own `probe` finds, in its own process and with its own variables. */
export async function probesOf(team: TeamFile, name: string, address: string): Promise<Probe[]> {
  const signal = AbortSignal.timeout(PROBE_TIMEOUT_MS);
  const token = await operatorToken(team, name);
  const probes = await read<Probe[]>(team, name, { address, path: "/operator/probes" }, signal, token);
  return Array.isArray(probes)
    ? probes
    : [{ subject: "probe", ok: false, detail: "It gave no list of findings within a minute." }];
}

/** Reads one of an agent's documents. */
export function documentAt(
  team: TeamFile,
  name: string,
  address: string,
  { name: file }: Pick<TaskFile, "name">,
  viewer: Viewer,
): Promise<Buffer<ArrayBuffer>> {
  const query = `${new URLSearchParams({ name: file })}&${viewerQuery(viewer)}`;
  return askAsOperator(team, name, address, `documents?${query}`);
}

/** A `signal` takes the place of the time limit. */
type AskOptions = Pick<OperatorRequest, "method"> & { isQuick?: boolean; signal?: AbortSignal };

/** Reads a route under /operator/, or posts `sent` to it. Throws what the agent refuses it with. */
export async function askAsOperator(
  team: TeamFile,
  name: string,
  address: string,
  path: string,
  sent?: string | Uint8Array,
  { method = sent ? "POST" : "GET", isQuick, signal }: AskOptions = {},
): Promise<Buffer<ArrayBuffer>> {
  const type = typeof sent === "string" && { "content-type": "application/json" };
  const response = await send(`${address}/operator/${path}`, {
    method,
    body: sent,
    signal: signal ?? AbortSignal.timeout(isQuick ? TIMEOUT_MS : WORK_TIMEOUT_MS),
    headers: { ...bearer(await operatorToken(team, name)), ...type },
    ...trustAt(team, name, address),
  }).catch(silent(name));
  const body = Buffer.concat(await response.toArray());
  if (response.statusCode === 200) return body;
  const { error }: { error: ErrorInfo } = JSON.parse(String(body));
  throw TeamError.from(error);
}

export async function statusOf(team: TeamFile, name: string, address: string, viewer?: Viewer): Promise<AgentState> {
  const token = await operatorToken(team, name);
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  const path = token ? `/operator/status?${viewer ? viewerQuery(viewer) : ""}` : "/health";
  const status = await read<AgentStatus>(team, name, { address, path }, timeout, token);
  if (status?.error?.code === "unauthenticated") {
    const health = await read<Health>(team, name, { address, path: "/health" }, timeout);
    if (isThisAgent(team, name, health)) {
      return { health: health?.error ? "unavailable" : "up", error: health?.error ?? KEYS_DIFFER };
    }
  }
  if (!status || !isThisAgent(team, name, status)) return { health: timeout.aborted ? "unresponsive" : "down" };
  return { health: status.error ? "unavailable" : "up", ...status };
}
