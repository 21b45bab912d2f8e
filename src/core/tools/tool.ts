import type { Step, Task } from "../agent/agent.ts";
import { TeamError } from "../errors.ts";
import { isObject, type JsonObject } from "../json.ts";
import { type ActionKind, RISKS } from "../policy/action.ts";
import type { AnySchema, OutputOf } from "../schema/schema.ts";

export interface ToolContext extends Step {
  /** On whose behalf the task runs. */
  person: string;
}

/** Either function returns text, JSON, or `{ text, files }`, whose pictures the model then sees. */
export interface Tool<Input = never> extends ActionKind {
  description: string;
  input: AnySchema;
  /** False where the other side takes no key. A person then decides whether a call of unknown outcome is repeated, unless it only reads. */
  idempotent?: boolean;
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
    throw invalid("has a name that models refuse", "Use up to 64 of a-z, A-Z, 0-9, _ and -.");
  if (tool.risk !== undefined && !RISKS.includes(tool.risk))
    throw invalid(`has the risk ${JSON.stringify(tool.risk)}`, `Use one of ${RISKS.join(", ")}.`);
  if (tool.run && tool.flow) throw invalid("has both run and flow", "Keep flow if it needs the task, and else run.");
  return tool;
}

/** Whether this is a tool that the loop can call. */
export function isRunnable(value: unknown): value is Tool {
  if (!isObject(value) || typeof value.name !== "string" || !value.input) return false;
  return typeof (value.run ?? value.flow) === "function";
}
