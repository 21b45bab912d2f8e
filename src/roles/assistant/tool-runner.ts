import { needsApproval } from "../../access/approval.ts";
import { hasCode, messageOf, TeamError } from "../../core/errors.ts";
import { stableJson } from "../../core/json.ts";
import { schemaProblem } from "../../core/json-schema.ts";
import type { ToolCall } from "../../core/model.ts";
import type { Session, Tool } from "./tools/tool.ts";

const MAX_SAME_RESULTS = 3;
const MAX_RESULT_CHARS = 30_000;
const NOTED_INPUT_CHARS = 2000;
const DECLINED = "The person declined this call, so it was not made. Do not try to do the same in another way.";

/** The model may work around these, and the person is warned of them. Any other error ends the task. */
const RECOVERABLE = [
  "search_failed",
  "mcp_failed",
  "tool_missing",
  "sandbox_unavailable",
  "files_invalid",
  "outcome_unknown",
];

function clipped(text: string): string {
  if (text.length <= MAX_RESULT_CHARS) return text;
  const half = MAX_RESULT_CHARS / 2;
  return `${text.slice(0, half)}\n[${text.length - MAX_RESULT_CHARS} characters left out]\n${text.slice(-half)}`;
}

/** Checks, approves and runs the tool calls of one task. */
export class ToolRunner {
  readonly #tools: ReadonlyMap<string, Tool>;
  readonly #session: Session;
  /** For each distinct call, its latest result and how often in a row it came. */
  readonly #results = new Map<string, { text: string; times: number }>();
  /** The tools of which a call may or may not have taken effect. */
  readonly #inDoubt = new Set<string>();

  constructor(tools: readonly Tool[], session: Session) {
    this.#tools = new Map(tools.map((tool) => [tool.name, tool]));
    this.#session = session;
  }

  async run(call: ToolCall): Promise<string> {
    const key = stableJson([call.name, call.input]);
    const before = this.#results.get(key);
    if (before && before.times >= MAX_SAME_RESULTS) {
      const message = `The model was stopped: it keeps calling ${call.name} with the same input, which gave the same result ${before.times} times.`;
      throw new TeamError("tool_loop", message, {
        hint: "Say more in the request or the instruction, or use another model.",
      });
    }
    const text = before?.text === DECLINED ? DECLINED : clipped(await this.#attempt(call));
    this.#results.set(key, { text, times: text === before?.text ? before.times + 1 : 1 });
    return text;
  }

  async #attempt({ id, name, input }: ToolCall): Promise<string> {
    const { task, slice } = this.#session;
    const tool = this.#tools.get(name);
    if (!tool) return `Error: there is no tool ${name}. The tools are: ${[...this.#tools.keys()].join(", ")}.`;
    // A schema that cannot be compiled is left for its own server to enforce.
    const problem = await schemaProblem(tool.input, input).catch(() => undefined);
    if (problem) return `Error: the input does not fit the tool's schema: ${problem}`;
    const guarded = [name, ...(tool.aliases ?? [])].some((known) => needsApproval(slice, known));
    const doubted = this.#inDoubt.has(name);
    const action = doubted
      ? `Call ${name} again? The outcome of an earlier call is unknown: it may have taken effect.`
      : name;
    if ((guarded || doubted) && !(await task.approve(action, input, { key: id }))) return DECLINED;
    this.#inDoubt.delete(name);
    const written = JSON.stringify(input);
    task.note("tool", {
      name,
      input: written.length > NOTED_INPUT_CHARS ? `${written.slice(0, NOTED_INPUT_CHARS)}…` : input,
    });
    try {
      const text = await tool.run(input, `${name} ${id}`);
      this.#session.informed = true;
      return text;
    } catch (error) {
      if (!hasCode(error, ...RECOVERABLE)) throw error;
      task.warn(`${messageOf(error)} ${(error instanceof TeamError && error.hint) || ""}`.trim());
      if (tool.idempotent !== false || !(error instanceof TeamError && error.uncertain))
        return `Error: ${messageOf(error)}`;
      this.#inDoubt.add(name);
      task.warn(`It is not known whether the call of ${name} took effect.`);
      return `Error: ${messageOf(error)}\nIt may have taken effect all the same. Tell the person so.`;
    }
  }
}
