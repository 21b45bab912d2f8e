import * as z from "zod";
import { name } from "../../config/values.ts";
import { defineRole } from "../role.ts";

export const orchestrator = defineRole({
  description: "Hands each request to the agent whose card fits it",
  skills: [{ id: "delegate", name: "Delegate", description: "Finds the right agent for a request", tags: ["route"] }],
  keys: { fallback: z.array(name).default([]) },
  async create(options) {
    const { orchestratorAgent } = await import("./agent.ts");
    return { agent: orchestratorAgent(options) };
  },
});
