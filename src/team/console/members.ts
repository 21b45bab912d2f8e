import type { Provider } from "../../access/sign-in.ts";
import type { TeamFile } from "../../config/team-file.ts";
import { TeamError } from "../../core/errors.ts";
import type { ConsoleServices } from "../../server/console/app.ts";
import { viewerOf } from "../../server/console/caller.ts";
import type { AgentAddress } from "../../server/console/relay.ts";
import { viewerQuery } from "../../server/viewer.ts";
import { decideAt } from "../client/approvals.ts";
import { eraseMemoryAt, memoryAt } from "../client/memory.ts";
import { askAsOperator } from "../client/operator.ts";
import type { RunningTeam } from "../start-team.ts";
import { listTriggers } from "../trigger-list.ts";

type Services = "served" | "operate" | "decide" | "memory" | "eraseMemory" | "triggers" | "providers";

/** What the console asks of the team's own agents, through the same functions as the commands. */
export function memberServices(
  team: TeamFile,
  hosts: RunningTeam["hosts"],
  reach: (agent: string) => AgentAddress,
): Pick<ConsoleServices, Services> {
  function own(agent: string): AgentAddress & { name: string } {
    if (hosts.has(agent)) return { ...reach(agent), name: agent };
    throw new TeamError("invalid_params", `${agent} does not run here.`, {
      hint: "Name one of the team's own agents.",
    });
  }

  return {
    served: () => [...new Set([team.entry, ...hosts.keys()])],
    async operate(agent, route, caller, { method = "GET", query, body } = {}) {
      const path = `${route}?${viewerQuery({ ...viewerOf(caller), person: caller.person })}&${new URLSearchParams(query)}`;
      const how = { method, isQuick: method === "GET" && !route.startsWith("documents") };
      return JSON.parse(String(await askAsOperator(team, agent, own(agent).url, path, body, how)));
    },
    decide: (agent, token, id, approved) => decideAt({ ...own(agent), token }, id, approved),
    memory: (agent, token) => memoryAt({ ...own(agent), token }),
    eraseMemory: (agent, token, key) => eraseMemoryAt({ ...own(agent), token }, key),
    triggers: () => listTriggers(team),
    providers: () =>
      new Map(
        Object.entries(team.settings.clients ?? {}).flatMap(([name, { oidc }]): [string, Provider][] =>
          oidc?.sign_in ? [[name, { ...oidc, sign_in: oidc.sign_in }]] : [],
        ),
      ),
  };
}
