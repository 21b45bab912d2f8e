import * as z from "zod";
import { defineAgent } from "../../core/agent/define-agent.ts";
import { abilityTag } from "../peers/abilities.ts";
import { ACTIONS } from "./actions.ts";
import { keys, keyVariables } from "./options.ts";

export const docs = defineAgent({
  description: "Answers from the team's documents and from attached files, with file and page",
  skills: [
    {
      id: "documents",
      name: "Documents",
      description: "Looks facts up in internal documents, policies and attachments, and summarises them",
      tags: [abilityTag("documents"), "documents", "handbook", "policy", "attachment", "문서", "사내", "규정", "첨부"],
      examples: ["What do our documents say about annual leave?", "사내 문서에서 출장 규정을 찾아 줘"],
    },
    {
      id: "index",
      name: "Index",
      description: "Indexes the files that it is given, so that their owner can ask about them later",
      tags: ["index", "색인", "인덱싱"],
    },
  ],
  revision: 3,
  options: z.object(keys),
  variables: keyVariables,
  open: async (options, context) => (await import("./open.ts")).openDocs(options, context),
  close: ({ close }) => close(),
  probe: async (options, context) => (await import("./probe.ts")).probe(options, context),
  actions: () => ACTIONS,
  status: ({ status }, viewer) => status(viewer),
  documents: ({ documents }) => documents,
  erasable: ({ erasable }, erased) => erasable(erased),
  run: (task, _options, { agent }) => agent(task),
});
