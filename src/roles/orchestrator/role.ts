import * as z from "zod";
import { defineAgent } from "../../core/agent/define-agent.ts";
import { type Problem, suggest } from "../../core/schema/problem.ts";
import { keys } from "./options.ts";
import { planFaults } from "./plan.ts";

export const orchestrator = defineAgent({
  description: "Plans each request and hands its parts to the agents whose cards fit them",
  skills: [{ id: "delegate", name: "Delegate", description: "Finds the right agents for a request", tags: ["route"] }],
  revision: 2,
  options: z.object(keys),
  async open(options, { calls }) {
    const { orchestratorAgent } = await import("./agent.ts");
    const reviewed = new Set(calls.filter((peer) => peer.reviewed).map(({ name }) => name));
    return orchestratorAgent({ ...options, reviewed });
  },
  validate({ fallback, steps, dispatch, combine, quorum }, { calls, leftOut }) {
    const peers = calls.map(({ name }) => name);
    const problems: Problem[] = planFaults(steps ?? [], peers).map(({ path, message }) => ({
      path: ["steps", ...path],
      message,
    }));
    for (const [index, agent] of fallback.entries()) {
      if (peers.includes(agent) || leftOut.includes(agent)) continue;
      problems.push({ path: ["fallback", index], message: `"${agent}" is not in calls. ${suggest(agent, peers)}` });
    }
    const refuse = (key: string, message: string): number => problems.push({ path: [key], message });
    if (dispatch === "all" && steps) refuse("steps", "Use either steps or dispatch: all");
    if (dispatch !== "all" && combine) refuse("combine", "This needs dispatch: all");
    if (quorum && combine !== "vote") refuse("quorum", "This needs combine: vote");
    else if (quorum && quorum > peers.length) refuse("quorum", `Only ${peers.length} in calls can vote`);
    return problems;
  },
  run: (task, _options, agent) => agent(task),
});
