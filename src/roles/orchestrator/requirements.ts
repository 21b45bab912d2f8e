import * as z from "zod";
import type { Task } from "../../core/agent/agent.ts";
import { generateData } from "../model/optional.ts";

const MAX_REQUIREMENTS = 20;

const listing = z.object({ requirements: z.array(z.string().trim().min(1)).min(1).max(MAX_REQUIREMENTS) });

const LIST = `List what the request requires of the finished work, in the request's language.
Each item is one statement that a reviewer can check. Add nothing that the request does not ask for.`;

export function numbered(requirements: readonly string[]): string {
  return requirements.map((item, index) => `${index + 1}. ${item}`).join("\n");
}

/** Without a model, the request's own list is used, or else the request is the one item. */
export async function requirementsOf(task: Task, request: string): Promise<string[]> {
  const written = await generateData(task, { system: LIST, text: request }, listing);
  const own = [...request.matchAll(/^[ \t]*(?:[-*•]|\(?\d+[.)])[ \t]+(\S.*)/gm)].map(([, item = ""]) => item.trim());
  const requirements = written?.requirements ?? (own.length > 0 ? own : [request.trim()].filter(Boolean));
  task.note("requirements", { requirements });
  return requirements;
}
