import type { Step, StepOptions, Task } from "../agent/agent.ts";
import { hasCode, messageOf, problemOf, TeamError } from "../errors.ts";
import { type JsonObject, stableJson } from "../json.ts";
import type { ToolCall } from "../model/model.ts";
import { parseWith } from "../schema/standard-schema.ts";
import { OVER_LIMIT } from "../task/reached-limit.ts";
import { warnIn } from "../text/language.ts";
import { clipped, restoreResult, resultOf, storeResult, type ToolResult } from "./results.ts";
import type { Tool } from "./tool.ts";

/** A model that is asked again gives its calls new ids, so a tool's idempotency key goes by what was `asked` of it. */
export type ToolStepOptions = StepOptions & { asked?: string };

const MAX_SAME_RESULTS = 3;
const NOT_MADE =
  "The call was declined, so it was not made. Do not try to do the same in another way. Go on with what you can do without it, and say what was left undone.";

/** No model can work around these. It is told of any other failure, and the person is warned. */
const ENDS_TASK = [
  ...OVER_LIMIT,
  "verdict_invalid",
  "nested_operation",
  "store_unavailable",
  "declined",
  "replay_diverged",
];

/** The result of a tool's step, which was clipped before it was recorded. */
class Recorded {
  readonly result: ToolResult;

  constructor(result: ToolResult) {
    this.result = result;
  }
}

function mayRepeatEffect({ idempotent, risk }: Tool): boolean {
  return idempotent === false && risk !== "read";
}

/** Checks, approves and runs the tool calls of one loop. */
export class ToolRunner {
  /** A tool that ends the loop has been called. */
  finished = false;
  ranAny = false;
  readonly #tools: ReadonlyMap<string, Tool>;
  readonly #task: Task;
  /** For each distinct call, its latest result and how often in a row it came. */
  readonly #results = new Map<string, { text: string; times: number }>();
  /** The tools of which a call may or may not have taken effect. */
  readonly #inDoubt = new Set<string>();
  /** What the model was told of each call that someone declined. Nobody is asked about it twice. */
  readonly #declined = new Map<string, string>();

  constructor(tools: readonly Tool[], task: Task) {
    this.#tools = new Map(tools.map((tool) => [tool.name, tool]));
    this.#task = task;
  }

  /** `keyText` stands for the text in the next turn's key. For a step, stored runs have that clipped a second time. */
  async run(call: ToolCall): Promise<ToolResult & { keyText: string }> {
    const key = stableJson([call.name, call.input]);
    const before = this.#results.get(key);
    if (before && before.times >= MAX_SAME_RESULTS) {
      const message = `The model was stopped: it keeps calling ${call.name} with the same input, which gave the same result ${before.times} times.`;
      throw new TeamError("tool_loop", message, {
        hint: "Say more in the request or the instruction, or use another model.",
      });
    }
    const returned = this.#declined.get(key) ?? (await this.#attempt(call, key));
    const result = returned instanceof Recorded ? returned.result : resultOf(returned);
    this.#results.set(key, { text: result.text, times: result.text === before?.text ? before.times + 1 : 1 });
    return { ...result, keyText: returned instanceof Recorded ? clipped(result.text) : result.text };
  }

  async #attempt({ id, name, input }: ToolCall, key: string): Promise<unknown> {
    const task = this.#task;
    const tool = this.#tools.get(name);
    if (!tool) return `Error: there is no tool ${name}. The tools are: ${[...this.#tools.keys()].join(", ")}.`;
    const { value, problem } = await checked(tool, input);
    if (problem) return `Error: the input does not fit the tool's schema: ${problem}`;
    const confirm = this.#inDoubt.has(name)
      ? `Call ${name} again? The outcome of an earlier call is unknown: it may have taken effect.`
      : undefined;
    const { aliases, risk, routine } = tool;
    const action = { name, aliases, risk, routine, details: input, key: id, confirm };
    let hasBegun = false;
    try {
      const returned = await task.act(action, () => {
        hasBegun = true;
        this.#inDoubt.delete(name);
        return tool.flow ? tool.flow(value as never, task, { id }) : this.#step(tool, value as never, id, key);
      });
      this.ranAny = true;
      this.finished ||= tool.final === true;
      return returned;
    } catch (error) {
      if (task.signal.aborted || hasCode(error, ...ENDS_TASK)) throw error;
      if (hasBegun) return this.#failed(tool, error);
      const refusal = `${messageOf(error)} ${NOT_MADE}`;
      if (hasCode(error, "policy_denied"))
        warnIn(task, { en: messageOf(error), ko: `정책에 따라 거부되었습니다: ${messageOf(error)}` });
      else this.#declined.set(key, refusal);
      return refusal;
    }
  }

  async #step(tool: Tool, input: never, id: string, asked: string): Promise<Recorded> {
    const task = this.#task;
    const run = async (step: Step) =>
      storeResult(resultOf(await tool.run?.(input, Object.assign(step, { person: task.person }))));
    const options: ToolStepOptions = { key: id, idempotent: !mayRepeatEffect(tool), asked };
    return new Recorded(restoreResult(await task.step(tool.name, run, options)));
  }

  /** The text of an exception may hold anything, so the model gets it and the caller does not. */
  #failed(tool: Tool, error: unknown): string {
    const isOurs = error instanceof TeamError;
    warnIn(this.#task, {
      en: isOurs ? problemOf(error) : `The tool ${tool.name} failed.`,
      ko: `${tool.name} 도구가 실패했습니다.${isOurs ? ` ${problemOf(error)}` : ""}`,
    });
    if (!mayRepeatEffect(tool) || (isOurs && !error.uncertain)) return `Error: ${messageOf(error)}`;
    this.#inDoubt.add(tool.name);
    warnIn(this.#task, {
      en: `It is not known whether the call of ${tool.name} took effect.`,
      ko: `${tool.name} 호출이 실제로 반영되었는지 알 수 없습니다.`,
    });
    return `Error: ${messageOf(error)}\nIt may have taken effect all the same. Tell the person so.`;
  }
}

function checked({ input: schema }: Tool, input: JsonObject): ReturnType<typeof parseWith> {
  const parsed = parseWith(schema, input);
  // A JSON Schema that cannot be compiled is left for the tool's own server to enforce.
  return "~standard" in schema ? parsed : parsed.catch(() => ({ value: input }));
}
