import { type Problem, suggest } from "../../config/problems.ts";
import { defineRole } from "../role.ts";
import { keys } from "./options.ts";
import { planFaults } from "./plan.ts";

export const orchestrator = defineRole({
  description: "Plans each request and hands its parts to the agents whose cards fit them",
  skills: [{ id: "delegate", name: "Delegate", description: "Finds the right agents for a request", tags: ["route"] }],
  keys,
  async create(options, { slice }) {
    const { orchestratorAgent } = await import("./agent.ts");
    const roles = new Map(slice.peers.map(({ edge, role }) => [edge.agent, role]));
    const reviewed = new Set(slice.peers.filter((peer) => peer.reviewed).map(({ edge }) => edge.agent));
    return { agent: orchestratorAgent({ ...options, roles, reviewed }) };
  },
  problems({ fallback, steps, dispatch, combine, quorum }, team, name) {
    const peers = team.agents.get(name)?.calls.map((edge) => edge.agent) ?? [];
    const problems: Problem[] = planFaults(steps ?? [], peers).map(({ path, message }) => ({
      path: ["steps", ...path],
      message,
    }));
    for (const [index, agent] of fallback.entries()) {
      if (peers.includes(agent) || team.leftOut.includes(agent)) continue;
      problems.push({ path: ["fallback", index], message: `"${agent}" is not in calls. ${suggest(agent, peers)}` });
    }
    const refuse = (key: string, message: string): number => problems.push({ path: [key], message });
    if (dispatch === "all" && steps) refuse("steps", "Use either steps or dispatch: all");
    if (dispatch !== "all" && combine) refuse("combine", "This needs dispatch: all");
    if (quorum && combine !== "vote") refuse("quorum", "This needs combine: vote");
    else if (quorum && quorum > peers.length) refuse("quorum", `Only ${peers.length} in calls can vote`);
    return problems;
  },
});
