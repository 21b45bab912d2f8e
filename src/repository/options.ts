import * as z from "zod";
import type { AgentContext } from "../core/agent/context.ts";

/** The keys of every role that works in a repository. */
export const repositoryKeys = {
  // Not a `filePath`, since `export` must not copy a repository.
  repo: z.string().min(1).describe("The git repository to work in, or a folder in one"),
  base: z.string().min(1).default("HEAD").describe("The branch or commit that work starts from"),
  setup: z.string().min(1).optional().describe("Installs what the tests need. It runs with your rights, and is cached"),
};

export type RepositoryOptions = z.output<z.ZodObject<typeof repositoryKeys>>;

export type RepositoryContext = Pick<AgentContext, "dir" | "cacheDir" | "sandbox" | "env">;
