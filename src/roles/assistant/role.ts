import { existsSync } from "node:fs";
import { resolve } from "node:path";
import * as z from "zod";
import { defineAgent } from "../../core/agent/define-agent.ts";
import { type Problem, suggest } from "../../core/schema/problem.ts";
import { filePath, name } from "../../core/schema/values.ts";
import { mcpServer } from "../../services/mcp/settings.ts";
import { searchSettings } from "../../services/search/settings.ts";

const BUILT_IN = ["web_search", "run_code", "handoff", "peers", "memory"];

export function isModule(tool: string): boolean {
  return /[./]/.test(tool);
}

const keys = {
  instruction: z.string().optional().describe("What the model is told about its job"),
  tools: z
    .array(filePath)
    .default([])
    .describe(`What the model may use: ${BUILT_IN.join(", ")}, or the path of a module that exports tools`),
  search: searchSettings.optional().describe("The service behind web_search"),
  confirm: z.boolean().default(true).describe("Asks the person before a web_search that they did not ask for"),
  mcp: z.record(name, mcpServer).default({}).describe("MCP servers whose tools the model may use"),
};

export type AssistantOptions = z.output<z.ZodObject<typeof keys>>;

export const assistant = defineAgent({
  description: "Answers questions and writes text with a language model",
  // The stock skill would blur a specialist's own description.
  skills: (description) =>
    description
      ? undefined
      : [{ id: "assist", name: "Assist", description: "Explains, writes, translates and summarises", tags: ["write"] }],
  revision: 2,
  options: z.object(keys),
  validate({ tools, search }, { dir }) {
    const problems = tools.flatMap((tool, index): Problem[] => {
      if (isModule(tool) ? existsSync(resolve(dir, tool)) : BUILT_IN.includes(tool)) return [];
      const message = isModule(tool)
        ? `There is no file ${tool} beside the team file`
        : `"${tool}" is not valid here. ${suggest(tool, BUILT_IN)}`;
      return [{ path: ["tools", index], message }];
    });
    if (tools.includes("web_search") && !search) {
      const message = "web_search needs `search`, such as { provider: searxng, url: http://localhost:8080 }";
      problems.push({ path: ["tools", tools.indexOf("web_search")], message });
    }
    if (search && !tools.includes("web_search")) {
      problems.push({ path: ["search"], message: "This is used only when `tools` lists web_search", onKey: true });
    }
    return problems;
  },
  async open(options, context) {
    const { assistantAgent } = await import("./agent.ts");
    const { openToolbox } = await import("./toolbox.ts");
    const toolbox = await openToolbox(options, context);
    return { agent: assistantAgent(options.instruction, toolbox, context), close: toolbox.close };
  },
  probe: async (options, context) => (await import("./probe.ts")).probeTools(options, context),
  actions: async (options, context) => (await import("./actions.ts")).assistantActions(options, context),
  close: ({ close }) => close(),
  run: (task, _options, { agent }) => agent(task),
});
