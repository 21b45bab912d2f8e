import * as z from "zod";
import type { Task } from "../../core/agent.ts";
import type { Content, Reply } from "../../core/content.ts";
import { hasCode, TeamError } from "../../core/errors.ts";
import type { JsonObject } from "../../core/json.ts";
import { generateIfAble } from "../optional-model.ts";
import type { Settings } from "./options.ts";
import type { Phrases } from "./phrases.ts";

/** One request, made to stand alone, with all that handling it takes. */
export interface Job {
  task: Task;
  settings: Settings;
  say: Phrases;
  request: Content;
  requirements: string[];
  /** The last answer, where the request is to do something with it. */
  earlier: Result[];
}

/** What one agent delivered. */
export interface Result {
  agent: string;
  reply: Reply;
}

/** `agent` is the one whose work it is, if it is one's. */
export type Answer = Reply & { agent?: string | undefined };

export interface Failure {
  agent: string;
  error: TeamError;
}

/** A peer's failure, as a value. Anything else is a fault of this agent, and is thrown on. */
export function peerError(error: unknown): TeamError {
  if (error instanceof TeamError) return error;
  throw error;
}

/** The error stays the same object, by which `retry` knows the call to make again. */
export function keeping(error: TeamError, partial: Answer): TeamError {
  return Object.assign(error, { partial });
}

/** A model's structured answer, for work that has a way to go on without one. */
export async function adviceOf<Advice>(
  task: Task,
  { shape, ...prompt }: { system: string; text: string; shape: z.ZodType<Advice> },
): Promise<Advice | undefined> {
  const { $schema, ...schema } = z.toJSONSchema(shape, { io: "input" });
  try {
    return shape.safeParse((await generateIfAble(task, { ...prompt, schema: schema as JsonObject }))?.data).data;
  } catch (error) {
    if (!hasCode(error, "output_invalid")) throw error;
    task.warn(`${peerError(error).message} Went on without it.`);
    return undefined;
  }
}

export function excerpt(text: string, chars: number): string {
  return text.length > chars ? `${text.slice(0, chars).replace(/\p{Cs}$/u, "")}…` : text;
}
