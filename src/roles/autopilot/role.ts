import { defineAgent } from "../../core/agent/define-agent.ts";
import { options } from "./options.ts";
import { reportOn } from "./report.ts";

export const autopilot = defineAgent({
  description: "Works through a goal or a list of items unattended, and reports what was done and what is left",
  skills: [{ id: "backlog", name: "Backlog", description: "Works through many items in one run", tags: ["backlog"] }],
  options,
  validate: (_options, { calls }) =>
    calls.length > 0 ? [] : [{ path: ["calls"], message: "An autopilot needs an agent in calls to hand its items to" }],
  async open(settings, { calls }) {
    return (await import("./agent.ts")).autopilotAgent(settings, calls);
  },
  soFar: reportOn,
  run: (task, _options, agent) => agent(task),
});
