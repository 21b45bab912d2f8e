import { readText, send } from "../a2a/client/http.ts";
import { clientAuthenticator } from "../access/clients.ts";
import { clientGrants } from "../access/grant.ts";
import { secretsIn } from "../config/secrets.ts";
import type { TeamFile } from "../config/team-file.ts";
import { edgesOf } from "../config/topology.ts";
import { jsonLogger, redactor } from "../core/logger.ts";
import { ROLES } from "../roles/index.ts";
import type { Member, MemberStatus, Outline } from "../server/console/api.ts";
import { createConsole } from "../server/console/app.ts";
import type { App } from "../server/http-context.ts";
import { citedPdf } from "./console-sources.ts";
import { requireAgent } from "./load.ts";
import { statusOf } from "./operator.ts";
import { uploadDocument } from "./role-chores.ts";
import { addressOf, describeAgent } from "./slices.ts";
import type { RunningTeam } from "./start-team.ts";

function outlineOf({ agents, entry, settings }: TeamFile): Outline {
  return {
    entry,
    currency: settings.currency,
    agents: [...agents].map(
      ([name, agent]): Member => ({
        ...describeAgent(name, agent),
        kind: agent.role ?? (agent.url ? "url" : "run"),
        models: agent.url ? [] : (agent.model ?? settings.model ?? []).map((model) => model.name),
        documents: !!ROLES[agent.role ?? ""]?.indexes,
      }),
    ),
    edges: [...agents].flatMap(([from, agent]) =>
      edgesOf(agent).map((edge, index) => ({ from, to: edge.agent, review: index >= agent.calls.length })),
    ),
  };
}

const CARD_TIMEOUT_MS = 3000;

function cardAt(address: string): Promise<object | undefined> {
  const signal = AbortSignal.timeout(CARD_TIMEOUT_MS);
  return send(`${address}/.well-known/agent-card.json`, { method: "GET", headers: {}, signal })
    .then(async (response) => JSON.parse(await readText(response)))
    .catch(() => undefined);
}

/** What `up` serves on the team's port. */
export function consoleApp(team: TeamFile, { hosts }: RunningTeam): App {
  const redact = redactor(secretsIn(team.variables));
  // A `public_url` is for other machines, and may not lead back here.
  const localUrl = (name: string): string =>
    addressOf({ ...requireAgent(team, name), public_url: undefined, port: hosts.get(name)?.port });

  async function status(name: string): Promise<MemberStatus> {
    const host = hosts.get(name);
    if (!host) return { name, health: "external", restarts: 0 };
    const found = await statusOf(team, name, localUrl(name));
    const health = found ? "up" : "down";
    return { name, health, restarts: host.restarts, queue: found?.queue, details: found?.details };
  }

  async function card(name: string): Promise<object | undefined> {
    const found = hosts.has(name) ? await cardAt(localUrl(name)) : undefined;
    // A client is not told the address of an agent that it may not call.
    return found && (requireAgent(team, name).expose ? found : { ...found, supportedInterfaces: [] });
  }

  return createConsole({
    team: team.settings.name,
    outline: redact(outlineOf(team)),
    entryUrl: localUrl(team.entry),
    logger: jsonLogger("console", redact, (line) => process.stderr.write(line)),
    authenticate: clientAuthenticator(clientGrants(team)),
    statuses: () => Promise.all([...team.agents.keys()].map(status)),
    card,
    upload: (name, file) => uploadDocument(team, name, file),
    citedPdf: (source, agents) => citedPdf(team, source, agents),
  });
}
