import { resolve } from "node:path";
import * as z from "zod";
import type { AgentContext } from "../../core/agent/context.ts";
import { defineAgent } from "../../core/agent/define-agent.ts";
import type { Equipment } from "./agent.ts";
import { type ReviewerOptions, reviewerKeys } from "./options.ts";

function equipmentOf({ classpath = [] }: ReviewerOptions, { sandbox, dir }: AgentContext): Equipment {
  return { sandbox, classpath: classpath.map((jar) => resolve(dir, jar)) };
}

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
  open: async (options, context) => (await import("./agent.ts")).reviewerAgent(options, equipmentOf(options, context)),
  async probe(options, context) {
    if (options.checks.every((check) => check === "rubric" || (typeof check === "object" && "rubric" in check)))
      return [];
    const { probe } = await import("../../review/checks/probe.ts");
    const named = options.checks.filter((check) => typeof check === "string");
    return probe(equipmentOf(options, context), named);
  },
  run: (task, _options, agent) => agent(task),
});
