import * as z from "zod";
import type { Task } from "../../core/agent/agent.ts";
import { generateData } from "../optional-data.ts";
import { queriesIn } from "../wording/web.ts";

const MAX_QUERIES = 4;
/** A search engine takes a request up to this long better than a model would rewrite it. */
const PLAIN_QUERY_CHARS = 100;

const written = z.object({ queries: z.array(z.string().trim().min(1)).min(1) });

/** Made from the request alone: neither earlier turns nor other agents' findings leave the team in a query. */
export async function queriesFor(task: Task, request: string): Promise<string[]> {
  let queries = written.safeParse(task.input.data).data?.queries;
  if (!queries && request.length > PLAIN_QUERY_CHARS) {
    const system = `Write 1 to ${MAX_QUERIES} short web search queries that together cover the request. Use as few as will do.`;
    queries = (await generateData(task, { system, text: request }, written))?.queries;
  }
  queries ??= queriesIn(request);
  const distinct = [...new Set(queries)].filter(Boolean);
  if (distinct.length > MAX_QUERIES)
    task.warn(`Only the first ${MAX_QUERIES} of ${distinct.length} queries were searched.`);
  return distinct.slice(0, MAX_QUERIES);
}
