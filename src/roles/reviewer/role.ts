import { defineRole } from "../role.ts";
import { reviewerKeys } from "./options.ts";

export const reviewer = defineRole({
  description: "Checks attached code and runs its tests in a sandbox",
  skills: [
    {
      id: "review",
      name: "Review",
      description: "Reviews attached files, and signs a verdict with its findings",
      tags: ["review", "check", "lint", "리뷰", "검토"],
    },
  ],
  keys: reviewerKeys,
  async create(options, { slice }) {
    const [{ reviewerAgent }, { equipmentOf }] = await Promise.all([import("./agent.ts"), import("./equipment.ts")]);
    return { agent: reviewerAgent(options, equipmentOf(options, slice)) };
  },
  async probe(options, { slice }) {
    if (options.checks.every((check) => check === "rubric" || (typeof check === "object" && "rubric" in check)))
      return [];
    const [{ probe }, { equipmentOf }] = await Promise.all([
      import("../../review/checks/probe.ts"),
      import("./equipment.ts"),
    ]);
    return probe(
      equipmentOf(options, slice),
      options.checks.filter((check) => typeof check === "string"),
    );
  },
});
