import * as z from "zod";
import type { Task } from "../core/agent.ts";
import { hasCode, messageOf } from "../core/errors.ts";
import type { JsonObject } from "../core/json.ts";
import type { Prompt } from "../core/model.ts";
import { generateIfAble } from "./optional-model.ts";

/** For a reading of the request that rules can also make: undefined with no model, or when its answer does not fit. */
export async function generateData<T>(task: Task, prompt: Prompt, shape: z.ZodType<T>): Promise<T | undefined> {
  const { $schema, ...schema } = z.toJSONSchema(shape, { io: "input" });
  try {
    return shape.safeParse((await generateIfAble(task, { ...prompt, schema: schema as JsonObject }))?.data).data;
  } catch (error) {
    if (!hasCode(error, "output_invalid")) throw error;
    task.warn(`${messageOf(error)} Went on without it.`);
    return undefined;
  }
}
