import { resolve } from "node:path";
import { hasCode, messageOf, TeamError } from "../../../core/errors.ts";
import { importModule } from "../../../core/modules/import-module.ts";
import { toJsonSchema } from "../../../core/schema/standard-schema.ts";
import { isRunnable, type Tool } from "../../../core/tools/tool.ts";

/** Every tool that a module exports, alone or in a list. */
export async function moduleTools(dir: string, path: string): Promise<Tool[]> {
  const exported = await importModule(resolve(dir, path)).catch((error: unknown) => {
    if (hasCode(error, "package_missing")) throw error;
    throw new TeamError("agent_invalid", `${path} (in \`tools\`) cannot be loaded: ${messageOf(error).trim()}`, {
      hint: (error instanceof TeamError && error.hint) || "Correct the module, or install what it imports.",
    });
  });
  const tools = [...new Set(Object.values(exported).flat())].filter(isRunnable);
  // An input that no model can be shown would fail every request.
  for (const { name, input } of tools) toJsonSchema(input, `The input of ${name}`);
  if (tools.length > 0) return tools;
  throw new TeamError("agent_invalid", `${path} (in \`tools\`) exports no tool.`, {
    hint: "Export what defineTool gives, with a run or a flow.",
  });
}
