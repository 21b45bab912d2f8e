import { release } from "node:os";
import { readText, send } from "../../a2a/client/http.ts";
import { clientAuthenticator, LOCAL } from "../../access/clients.ts";
import { clientGrants } from "../../access/grant.ts";
import { consoleToken, localToken } from "../../access/local-token.ts";
import { refusalLog } from "../../access/refusal.ts";
import { systemNamesSocketOwners } from "../../access/socket-owner.ts";
import { anonymousOf } from "../../config/access-settings.ts";
import type { TeamFile } from "../../config/team-file.ts";
import { edgesOf } from "../../config/topology.ts";
import { triggersOf } from "../../config/triggers.ts";
import type { Skill } from "../../core/agent/agent.ts";
import type { Viewer } from "../../core/agent/define-agent.ts";
import { sha256 } from "../../core/ids.ts";
import { jsonLogger, redactor } from "../../core/redaction/logger.ts";
import type { Caller } from "../../core/task/owner.ts";
import type { Member, MemberStatus, Outline } from "../../server/console/api.ts";
import { createConsole } from "../../server/console/app.ts";
import type { AgentAddress, Entry } from "../../server/console/relay.ts";
import { keepsNoDocuments } from "../../server/document-routes.ts";
import type { App } from "../../server/http/context.ts";
import { documentAt, statusOf, trustAt } from "../client/operator.ts";
import { requireAgent } from "../load.ts";
import { describeAgent, directAddressOf, teamSecrets } from "../slices.ts";
import type { RunningTeam } from "../start-team.ts";
import { insideServices } from "./inside.ts";
import { memberServices } from "./members.ts";
import { runFiles } from "./run-files.ts";
import { usageServices } from "./usage.ts";

function outlineOf({ agents, entry, settings }: TeamFile, caller: Caller): Outline {
  const isShown = (skill: Skill): boolean => caller.person !== "anyone" || !skill.private;
  return {
    entry,
    currency: settings.currency,
    agents: [...agents].map(([name, agent]): Member => {
      const card = describeAgent(name, agent);
      return {
        ...card,
        skills: card.skills.filter(isShown),
        kind: agent.role ?? (agent.url ? "url" : "run"),
        models: agent.url ? [] : (agent.model ?? settings.model ?? []).map((model) => model.name),
      };
    }),
    edges: [...agents].flatMap(([from, agent]) =>
      edgesOf(agent).map((edge, index) => ({ from, to: edge.agent, review: index >= agent.calls.length })),
    ),
  };
}

/** Where a card of any version gives an address, and the signature that covers them. */
const NO_ADDRESS = { supportedInterfaces: [], url: undefined, additionalInterfaces: undefined, signatures: undefined };

const CARD_TIMEOUT_MS = 3000;

function cardAt({ url, ...trust }: AgentAddress): Promise<object | undefined> {
  const signal = AbortSignal.timeout(CARD_TIMEOUT_MS);
  return send(`${url}/.well-known/agent-card.json`, { method: "GET", headers: {}, ...trust, signal })
    .then(async (response) => JSON.parse(await readText(response)))
    .catch(() => undefined);
}

/** However many pages ask at once, the agents are asked once for each kind of viewer. */
function shared<T>(read: (viewer: Viewer) => Promise<T>): (viewer: Viewer) => Promise<T> {
  const readings = new Map<string, Promise<T>>();
  return (viewer) => {
    const key = JSON.stringify(viewer);
    const reading = readings.get(key) ?? read(viewer).finally(() => readings.delete(key));
    readings.set(key, reading);
    return reading;
  };
}

/** The console's address, with a token where the system cannot vouch for a browser. Under WSL that runs in Windows. */
export function signInAddress(team: TeamFile, url: string): string {
  const isVouchedFor = systemNamesSocketOwners() && !/microsoft/i.test(release());
  return isVouchedFor || anonymousOf(team.settings) !== "local" ? url : `${url}/#token=${consoleToken(team)}`;
}

/** What `up` serves on the team's port. */
export function consoleApp(team: TeamFile, { hosts, restarts }: RunningTeam, privateKey: string): App {
  const redact = redactor(teamSecrets(team));
  const logger = jsonLogger("console", redact, (line) => process.stderr.write(line));
  const { named, anonymous, localDigests } = clientGrants(team);
  const ownToken = localToken(team);
  const pageToken = anonymous === "local" && consoleToken(team);
  if (pageToken) localDigests.push(sha256(pageToken));
  // The entry agent counts what is relayed to it. Counting the page's own polling too would use the rate up.
  const uncounted = named.map((client) => ({ ...client, rate: { ...client.rate, count: Infinity } }));

  function reach(name: string): AgentAddress {
    const url = directAddressOf({ ...requireAgent(team, name), port: hosts.get(name)?.port });
    return { url, ...trustAt(team, name, url) };
  }

  function entryAt(name: string): Entry {
    return { ...reach(name), name, tokenFor: (caller) => (caller === LOCAL ? ownToken : undefined) };
  }

  async function status(name: string, viewer: Viewer): Promise<MemberStatus> {
    if (!hosts.has(name)) return { name, health: "external", restarts: 0 };
    const { health, error, queue, details, documents } = await statusOf(team, name, reach(name).url, viewer);
    const { count = 0, last } = restarts.get(name) ?? {};
    return {
      name,
      health,
      problem: error?.message,
      restarts: count,
      restartReason: last?.reason,
      queue,
      details,
      documents,
    };
  }

  async function card(name: string): Promise<object | undefined> {
    const found = hosts.has(name) ? await cardAt(reach(name)) : undefined;
    // A client is not told the address of an agent that it may not call.
    return found && (requireAgent(team, name).expose ? found : { ...found, ...NO_ADDRESS });
  }

  return createConsole({
    team: team.settings.name,
    privateKey,
    outline: (caller) => redact(outlineOf(team, caller)),
    entry: entryAt(team.entry),
    triggeredFor: (person) =>
      [...hosts.keys()]
        .filter((name) => name !== team.entry && triggersOf(team, name).some((trigger) => trigger.person === person))
        .map(entryAt),
    takesTokens: named.some((client) => !client.common_name),
    admitsLocal: anonymous === "local",
    logger,
    authenticate: clientAuthenticator({ named: uncounted, anonymous, localDigests }, refusalLog(logger)),
    statuses: shared((viewer) => Promise.all([...team.agents.keys()].map((name) => status(name, viewer)))),
    card,
    ...insideServices(team),
    ...memberServices(team, hosts, reach),
    ...usageServices(team),
    async eraseRun(run, only, isConfirmed) {
      const addresses = new Map([...hosts.keys()].map((name) => [name, reach(name).url]));
      return (await import("../erasure/erase.ts")).erase(team, addresses, { subject: { run }, only, isConfirmed });
    },
    runFiles: runFiles(team, redact, async (agent, name, viewer) => {
      if (!hosts.has(agent)) throw keepsNoDocuments(agent);
      return documentAt(team, agent, reach(agent).url, { name }, viewer);
    }),
  });
}
