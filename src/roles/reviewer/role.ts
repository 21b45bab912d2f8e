import * as z from "zod";
import { defineAgent } from "../../core/agent/define-agent.ts";
import { hasRepository, problemsOf, reviewerKeys, rubricsOf } from "./options.ts";

export const reviewer = defineAgent({
  description: "Checks attached code and runs its tests in a sandbox",
  skills: [
    {
      id: "review",
      name: "Review",
      description: "Reviews attached files, and signs a verdict with its findings",
      tags: ["review", "check", "lint", "리뷰", "검토"],
    },
  ],
  revision: 2,
  options: z.object(reviewerKeys),
  validate: problemsOf,
  open: async (options, context) => (await import("./agent.ts")).reviewerAgent(options, context),
  async probe(options, context) {
    if (hasRepository(options)) return (await import("./repository-probe.ts")).probeRepository(options, context);
    if (rubricsOf(options).length === options.checks.length) return [];
    const { equipmentOf } = await import("./files.ts");
    const { probe } = await import("../../review/checks/probe.ts");
    const named = options.checks.filter((check) => typeof check === "string");
    return probe(equipmentOf(options, context), named);
  },
  run: (task, _options, agent) => agent(task),
});
