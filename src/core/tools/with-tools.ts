import type { CallOptions, Task } from "../agent/agent.ts";
import type { Content } from "../agent/content.ts";
import { TeamError } from "../errors.ts";
import type { AgentPrompt } from "../model/model.ts";
import { parseWith } from "../schema/standard-schema.ts";
import { unawaited } from "../waiting.ts";
import { type LoopSettings, toolLoop } from "./loop.ts";
import { isRunnable } from "./tool.ts";

const SETTINGS: unique symbol = Symbol.for("a2a-team.loop");

async function typedCall(
  task: Task,
  peer: string,
  input: string | Content,
  { output, ...options }: CallOptions,
): Promise<object> {
  const reply = await task.call(peer, input, options);
  const { value: data, problem } = await parseWith(output ?? {}, reply.data);
  if (!problem) return { ...reply, data };
  throw new TeamError("peer_output_invalid", `The reply of ${peer} does not fit the schema: ${problem}`, {
    hint: `Compare the call's \`output\` with what ${peer} returns.`,
  });
}

/**
 * Adds the tool loop and typed calls to a task. This is the layer next to the agent's code, so what they do passes
 * through every other. A task keeps the `settings` that it was first given.
 */
export function withTools(task: Task, first?: LoopSettings): Task {
  const settings = (task as { [SETTINGS]?: LoopSettings })[SETTINGS] ?? first;
  const outer = {
    // On Node 20, an object that opens with a spread and then adds a key gets a hidden class of its own each time.
    [SETTINGS]: settings,
    ...task,
    generate: (prompt: string | AgentPrompt) =>
      settings && typeof prompt === "object" && prompt.tools?.some(isRunnable)
        ? unawaited(toolLoop(outer, prompt, settings))
        : task.generate(prompt),
    call: (peer: string, input: string | Content, options?: CallOptions) =>
      options?.output ? unawaited(typedCall(task, peer, input, options)) : task.call(peer, input, options),
  } as Task;
  return outer;
}
