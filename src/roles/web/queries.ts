import * as z from "zod";
import type { Task } from "../../core/agent.ts";
import { generateData } from "../optional-data.ts";

const MAX_QUERIES = 4;
/** A search engine takes a request up to this long better than a model would rewrite it. */
const PLAIN_QUERY_CHARS = 100;

const written = z.object({ queries: z.array(z.string().trim().min(1)).min(1) });

/** Words that say where to look, and not what for. */
const WHERE = [
  /^(please )?(search|look up|look|find)( on)? (the )?(web|internet|online)( for| about)?:? /i,
  /^(웹|인터넷|온라인)(에서|으로) /,
  /(을|를)? (검색|찾아)(해|봐)? ?(줘|주세요|줄래)[.?]?$/,
];

/** A question that leans on the one before it ("And why?") is no query of its own. */
function questionsIn(text: string): string[] {
  const sentences = text.split(/(?<=[?？])\s+/);
  const standsAlone = (sentence: string): boolean =>
    /[?？]$/.test(sentence) &&
    sentence.split(/\s+/).length >= 3 &&
    !/\b(it|its|they|their|that|he|she)\b|^(and\b|그)/i.test(sentence);
  return sentences.every(standsAlone) ? sentences : [text];
}

/** Made from the request alone: neither earlier turns nor other agents' findings leave the team in a query. */
export async function queriesFor(task: Task, request: string): Promise<string[]> {
  let queries = written.safeParse(task.input.data).data?.queries;
  if (!queries && request.length > PLAIN_QUERY_CHARS) {
    const system = `Write 1 to ${MAX_QUERIES} short web search queries that together cover the request. Use as few as will do.`;
    queries = (await generateData(task, { system, text: request }, written))?.queries;
  }
  queries ??= questionsIn(WHERE.reduce((text, words) => text.replace(words, ""), request));
  const distinct = [...new Set(queries)].filter(Boolean);
  if (distinct.length > MAX_QUERIES)
    task.warn(`Only the first ${MAX_QUERIES} of ${distinct.length} queries were searched.`);
  return distinct.slice(0, MAX_QUERIES);
}
