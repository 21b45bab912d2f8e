import { resolve } from "node:path";
import * as z from "zod";
import { defineRole } from "../role.ts";

export const docs = defineRole({
  description: "Answers from the team's documents, with file and page",
  skills: [
    { id: "documents", name: "Documents", description: "Looks facts up in documents", tags: ["documents", "문서"] },
  ],
  keys: { folder: z.string() },
  async create({ folder }, { slice }) {
    const { docsAgent } = await import("./agent.ts");
    return { agent: docsAgent(resolve(slice.dir, folder)) };
  },
});
