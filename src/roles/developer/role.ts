import * as z from "zod";
import { defineAgent } from "../../core/agent/define-agent.ts";
import { repositoryKeys } from "../../repository/options.ts";
import { EDIT, READ, shellIn, WRITE } from "./actions.ts";

const options = z.object({
  ...repositoryKeys,
  instruction: z.string().optional().describe("Added to the model's instructions, after the repository's AGENTS.md"),
});

export type DeveloperOptions = z.output<typeof options>;

export const developer = defineAgent({
  description: "Changes the code of a git repository, and leaves the change as a branch",
  skills: [
    {
      id: "develop",
      name: "Develop",
      description: "Fixes a bug, adds a feature or refactors in the repository, with tests",
      tags: ["code", "fix", "bug", "implement", "refactor", "repository", "코드", "수정", "버그", "구현"],
    },
  ],
  options,
  open: async (options, context) => (await import("./agent.ts")).developerAgent(options, context),
  probe: async (options, context) => (await import("./probe.ts")).probeRepository(options, context),
  actions: (_options, { sandbox }) => [shellIn(sandbox), READ, EDIT, WRITE],
  run: (task, _options, agent) => agent.run(task),
  deliver: (task, reply, agent) => agent.deliver(task, reply),
});
