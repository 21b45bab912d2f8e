import * as z from "zod";
import { defineRole } from "../role.ts";

export const assistant = defineRole({
  description: "Answers questions and writes text with a language model",
  skills: [
    { id: "assist", name: "Assist", description: "Explains, writes, translates and summarises", tags: ["write"] },
  ],
  keys: { instruction: z.string().optional() },
  async create(options) {
    const { assistantAgent } = await import("./agent.ts");
    return { agent: assistantAgent(options) };
  },
});
