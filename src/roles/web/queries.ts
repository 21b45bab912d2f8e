import * as z from "zod";
import type { Task } from "../../core/agent/agent.ts";
import { warnIn } from "../../core/text/language.ts";
import { generateData } from "../model/optional.ts";
import { handedConsent, type SearchConsent } from "../peers/search-consent.ts";
import { forbidsWeb, queriesIn, searchWishIn } from "../wording/web.ts";

const MAX_QUERIES = 4;
/** A search engine takes a request up to this long better than a model would rewrite it. */
const PLAIN_QUERY_CHARS = 100;

const given = z.object({ queries: z.array(z.string().trim().min(1)).min(1) });
const written = z.object({ queries: z.array(z.string().trim()), forbidden: z.boolean().default(false) });

const WRITE = `Write 1 to ${MAX_QUERIES} short web search queries that together cover the request. Use as few as will do.
Leave out whatever the request says not to send. Set forbidden if it says not to search the web at all.`;

/** `consent` is what the request would allow, were it the person's own. To address this agent is to ask for a search. */
interface Search {
  queries: string[];
  consent: SearchConsent;
}

async function read(task: Task, request: string): Promise<Search> {
  const isPlain = request === "" || (request.length <= PLAIN_QUERY_CHARS && handedConsent(task));
  if (task.hasModel && isPlain) return { queries: [request], consent: "asked" };
  const data = await generateData(task, { system: WRITE, text: request }, written);
  if (data) return { queries: data.queries, consent: data.forbidden ? "forbidden" : "asked" };
  return { queries: queriesIn(request), consent: forbidsWeb(request) ? searchWishIn(request, []) : "asked" };
}

/** Made from the request alone: neither earlier turns nor other agents' findings leave the team in a query. */
export async function searchFor(task: Task, request: string): Promise<Search> {
  const handed = handedConsent(task);
  if (handed === "forbidden") return { queries: [], consent: handed };
  const own = given.safeParse(task.input.data).data;
  const { queries, consent }: Search = own ? { ...own, consent: "asked" } : await read(task, request);
  const distinct = [...new Set(queries)].filter(Boolean);
  if (distinct.length > MAX_QUERIES)
    warnIn(task, {
      en: `Only the first ${MAX_QUERIES} of ${distinct.length} queries were searched.`,
      ko: `검색어 ${distinct.length}개 중 처음 ${MAX_QUERIES}개만 검색했습니다.`,
    });
  return { queries: distinct.slice(0, MAX_QUERIES), consent: handed ?? consent };
}
