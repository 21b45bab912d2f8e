import type { Step, Task } from "../agent/agent.ts";
import { TeamError } from "../errors.ts";
import { isObject, type JsonObject } from "../json.ts";
import type { AnySchema, OutputOf } from "../schema/schema.ts";

export interface ToolContext extends Step {
  /** On whose behalf the task runs. */
  person: string;
}

/** Either function returns text, JSON, or `{ text, files }`, whose pictures the model then sees. */
export interface Tool<Input = never> {
  name: string;
  description: string;
  input: AnySchema;
  /** What its effect is. A tool that only reads is always safe to call again. */
  risk?: "read" | "reversible" | "irreversible";
  /** False where the other side takes no key. A person then decides whether a call of unknown outcome is repeated. */
  idempotent?: boolean;
  /** Further names by which `approve` may list it. */
  aliases?: string[];
  /** Once it has been called, the loop ends with that turn. */
  final?: boolean;
  /** One journalled step. */
  run?(input: Input, context: ToolContext): unknown;
  /** For a tool that calls a peer or asks, whose operations are journalled one by one. */
  flow?(input: Input, task: Task, call: { id: string }): unknown;
}

/** Providers take no other names. */
const NAME = /^[\w-]{1,64}$/;

export function defineTool<Input extends AnySchema>(
  tool: Tool<OutputOf<Input, JsonObject>> & { input: Input },
): Tool<OutputOf<Input, JsonObject>> {
  const invalid = (why: string, hint: string): TeamError =>
    new TeamError("tool_invalid", `The tool ${JSON.stringify(tool.name)} ${why}.`, { hint });
  if (!NAME.test(tool.name ?? ""))
    throw invalid("has a name that models refuse", "Use up to 64 letters, digits, _ and -.");
  if (tool.run && tool.flow) throw invalid("has both run and flow", "Keep flow if it needs the task, and else run.");
  return tool;
}

/** Whether this is a tool that the loop can call. */
export function isRunnable(value: unknown): value is Tool {
  if (!isObject(value) || typeof value.name !== "string" || !value.input) return false;
  return typeof (value.run ?? value.flow) === "function";
}

/** The functions of tools' steps, which have been approved as tools and need no approval as steps. */
export const TOOL_STEPS: WeakSet<object> = new WeakSet();
