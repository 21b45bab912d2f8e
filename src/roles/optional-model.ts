import type { Task } from "../core/agent/agent.ts";
import { hasCode } from "../core/errors.ts";
import type { Generation, Prompt } from "../core/model/model.ts";

/** For work that a role can also do without a model: undefined when there is none. */
export async function generateIfAble(task: Task, prompt: Prompt): Promise<Generation | undefined> {
  try {
    return await task.generate(prompt);
  } catch (error) {
    if (hasCode(error, "no_model")) return undefined;
    throw error;
  }
}
