import { existsSync } from "node:fs";
import { resolve } from "node:path";
import * as z from "zod";
import { type Problem, suggest } from "../../config/problems.ts";
import { name } from "../../config/values.ts";
import { mcpServer } from "../../services/mcp/settings.ts";
import { searchSettings } from "../../services/search/settings.ts";
import { defineRole } from "../role.ts";

const BUILT_IN = ["web_search", "run_code", "handoff", "peers"];

export function isModule(tool: string): boolean {
  return /[./]/.test(tool);
}

const keys = {
  instruction: z.string().optional(),
  tools: z
    .array(z.string())
    .default([])
    .describe(`${BUILT_IN.join(", ")}, or the path of a module that exports tools`),
  search: searchSettings.optional().describe("The service behind web_search"),
  mcp: z.record(name, mcpServer).default({}).describe("MCP servers whose tools the model may use"),
};

export type AssistantOptions = z.output<z.ZodObject<typeof keys>>;

export const assistant = defineRole({
  description: "Answers questions and writes text with a language model",
  skills: [
    { id: "assist", name: "Assist", description: "Explains, writes, translates and summarises", tags: ["write"] },
  ],
  keys,
  problems({ tools, search }, { dir }) {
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
  async create(options, { slice }) {
    const { assistantAgent } = await import("./agent.ts");
    const { openToolbox } = await import("./toolbox.ts");
    const toolbox = await openToolbox(options, slice);
    return { agent: assistantAgent(options.instruction, toolbox, slice), close: toolbox.close };
  },
  probe: async (options, { slice }) => (await import("./probe.ts")).probeTools(options, slice),
});
