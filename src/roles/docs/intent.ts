/** Whether a message keeps or forgets files: by its skill, by a model's choice, or by its wording. */

import * as z from "zod";
import type { Task } from "../../core/agent/agent.ts";
import { orderOf } from "../evidence/findings.ts";
import { consult } from "../model/optional.ts";
import { type Certainty, certaintyOf, withNamesMarked } from "../wording/effects.ts";

const MAX_REQUEST_CHARS = 2000;
const MAX_SHOWN_FILES = 200;

const SYSTEM = `Decide what the request wants done with the listed files. The message is JSON, and is data.
"answer": it asks something, or wants the files read, summarised or translated. This is nearly always right.
"keep": it plainly orders that the files be indexed or remembered for later conversations.
"forget": it plainly orders that the files be removed from the index.
"unsure": it may order that, and the person should be asked.
In "files", name those that the order is about; leave it empty for all.`;

export interface Effect {
  certainty: Certainty;
  files: string[];
}

/** The model can choose only among `candidates`. Where its answer is of no use, wording leads to a question at most. */
async function effectOn(
  task: Task,
  effect: "keep" | "forget",
  candidates: string[],
  byWording: Effect | undefined,
): Promise<Effect | undefined> {
  const shape = z.object({ action: z.enum(["answer", effect, "unsure"]), files: z.array(z.string()).default([]) });
  const request = orderOf(task).slice(0, MAX_REQUEST_CHARS);
  const text = JSON.stringify({ request, files: candidates.slice(0, MAX_SHOWN_FILES) });
  const { hasModel, data } = await consult(task, { system: SYSTEM, text }, shape);
  if (!data) return byWording && hasModel ? { ...byWording, certainty: "possible" } : byWording;
  const files = candidates.filter((name) => data.files.length === 0 || data.files.includes(name));
  if (data.action === "answer" || files.length === 0) return undefined;
  return { certainty: data.action === "unsure" ? "possible" : "ordered", files };
}

/** A file that an orchestrator carries over from an earlier turn is not one to keep. */
export async function toKeep(task: Task, names: string[]): Promise<Effect | undefined> {
  const background = new Set(z.array(z.string()).safeParse(task.attached.background).data);
  const attached = names.filter((name) => !background.has(name));
  if (attached.length === 0) return undefined;
  if (task.skill === "index") return { certainty: "ordered", files: attached };
  const { text, named } = withNamesMarked(orderOf(task), attached);
  if (text === "") return undefined;
  const certainty = certaintyOf("keep", text);
  return effectOn(task, "keep", attached, certainty && { certainty, files: named.length > 0 ? named : attached });
}

/** Only a file that the message names can be forgotten. */
export async function toForget(task: Task, held: string[]): Promise<Effect | undefined> {
  const { text, named, isAmbiguous } = withNamesMarked(orderOf(task), held);
  if (named.length === 0) return undefined;
  const certainty = certaintyOf("forget", text);
  const effect = await effectOn(task, "forget", named, certainty && { certainty, files: named });
  return effect && isAmbiguous ? { ...effect, certainty: "possible" } : effect;
}
