import * as z from "zod";
import type { Task } from "../../core/agent/agent.ts";
import { hasCode, messageOf } from "../../core/errors.ts";
import type { JsonObject } from "../../core/json.ts";
import type { Generation, Prompt } from "../../core/model/model.ts";
import { warnIn } from "../../core/text/language.ts";

/** For work that a role can also do without a model: undefined when there is none. */
export async function generateIfAble(task: Task, prompt: Prompt): Promise<Generation | undefined> {
  try {
    return await task.generate(prompt);
  } catch (error) {
    if (hasCode(error, "no_model")) return undefined;
    throw error;
  }
}

/** A model's reading of a request. `data` is absent with no model, and when its answer does not fit. */
export async function consult<T>(
  task: Task,
  prompt: Prompt,
  shape: z.ZodType<T>,
): Promise<{ hasModel: boolean; data?: T | undefined }> {
  const { $schema, ...schema } = z.toJSONSchema(shape, { io: "input" });
  try {
    const answer = await generateIfAble(task, { ...prompt, schema: schema as JsonObject });
    return { hasModel: answer !== undefined, data: shape.safeParse(answer?.data).data };
  } catch (error) {
    if (!hasCode(error, "output_invalid")) throw error;
    warnIn(task, {
      en: `${messageOf(error)} Went on without it.`,
      ko: `모델의 답을 쓸 수 없어 그 답 없이 진행했습니다: ${messageOf(error)}`,
    });
    return { hasModel: true };
  }
}

/** For a reading that rules can also make, and that has no effect of its own. */
export async function generateData<T>(task: Task, prompt: Prompt, shape: z.ZodType<T>): Promise<T | undefined> {
  return (await consult(task, prompt, shape)).data;
}
