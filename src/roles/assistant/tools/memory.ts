import { defineTool, type Tool } from "../../../core/tools/tool.ts";

const key = { type: "string", description: "A short name for the fact, such as language or home_city" };

export const MEMORY_TOOLS: readonly Tool[] = [
  defineTool({
    name: "recall",
    aliases: ["memory"],
    risk: "read",
    description:
      "Lists what you remember of this person from all conversations. Use it before you answer anything that may depend on who they are or what they prefer.",
    input: {
      type: "object",
      properties: { prefix: { type: "string", description: "Only keys that begin with this" } },
    },
    async flow({ prefix = "" }, task) {
      const entries = await task.memory.list(String(prefix));
      return entries.length > 0 ? entries : "Nothing is remembered.";
    },
  }),
  defineTool({
    name: "remember",
    aliases: ["memory"],
    risk: "reversible",
    description: "Keeps a lasting fact about this person for later conversations. It replaces what the key held.",
    input: { type: "object", properties: { key, value: { type: "string" } }, required: ["key", "value"] },
    async flow(input, task) {
      await task.memory.set(String(input.key), input.value ?? null);
      return "Remembered.";
    },
  }),
  defineTool({
    name: "forget",
    aliases: ["memory"],
    risk: "reversible",
    description: "Erases one remembered fact, by its key.",
    input: { type: "object", properties: { key }, required: ["key"] },
    async flow(input, task) {
      if ((await task.memory.get(String(input.key))) === undefined) return "There is no such key. recall lists them.";
      await task.memory.delete(String(input.key));
      return "Forgotten.";
    },
  }),
];
