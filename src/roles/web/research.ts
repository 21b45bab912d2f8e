import type { Task } from "../../core/agent/agent.ts";
import type { Download } from "../../core/agent/context.ts";
import { hasCode, messageOf, TeamError } from "../../core/errors.ts";
import { warnIn } from "../../core/text/language.ts";
import { standalone } from "../../documents/table-text.ts";
import { searchWeb } from "../../services/search/search.ts";
import type { SearchSettings } from "../../services/search/settings.ts";
import { READ_PAGE, WEB_SEARCH } from "./actions.ts";
import { bestPassages } from "./passages.ts";

const PASSAGES_OF_A_PAGE = 5;
const MAX_PAGE_CHARS = 300_000;

export interface WebOptions {
  search: SearchSettings;
  pages: number;
  confirm: boolean;
  download: Download;
}

export interface Found {
  query: string;
  /** Best first. `read` says that the page itself was tried. */
  pages: { url: string; title: string; passages: string[]; read: boolean }[];
}

/** Searches in parallel. A query that fails is given back, so that its silence is not taken for an empty result. */
export async function searchAll(
  task: Task,
  queries: readonly string[],
  { search }: WebOptions,
): Promise<{ found: Found[]; failure: unknown }> {
  let failure: unknown;
  const searches = queries.map(async (query): Promise<Found[]> => {
    try {
      const hits = await task.act({ ...WEB_SEARCH, details: { query } }, () =>
        task.step(`search ${query}`, ({ signal }) => searchWeb(search, query, signal)),
      );
      const pages = hits.map(({ url, title, snippet }) => ({
        url,
        title,
        passages: bestPassages(query, [snippet], PASSAGES_OF_A_PAGE),
        read: false,
      }));
      return [{ query, pages }];
    } catch (error) {
      if (!hasCode(error, "search_failed")) throw error;
      failure ??= error;
      if (queries.length > 1)
        warnIn(task, {
          en: `${messageOf(error)} The query was: ${query}`,
          ko: `"${query}" 검색에 실패했습니다: ${messageOf(error)}`,
        });
      return [];
    }
  });
  return { found: (await Promise.all(searches)).flat(), failure };
}

async function passagesAt(url: string, query: string, download: Download, signal: AbortSignal): Promise<string[]> {
  const { readDocument } = await import("../../documents/read.ts");
  const { blocks } = await readDocument({ name: "The page", ...(await download(url, { signal })) }, signal);
  // A heading repeats a question's words without answering it, so it is joined to what follows.
  const text = blocks.map((block) => `${standalone(block)}${block.level ? ": " : "\0"}`).join("");
  return bestPassages(query, text.slice(0, MAX_PAGE_CHARS).split("\0"), PASSAGES_OF_A_PAGE);
}

/** Adds passages from the top pages, and says whether any were gained. A page that cannot be read keeps its excerpt. */
export async function readPages(
  task: Task,
  found: readonly Found[],
  { pages: count, download }: WebOptions,
): Promise<boolean> {
  const unread = found.flatMap(({ query, pages }) =>
    pages.slice(0, count).flatMap((page) => (page.read ? [] : { query, page })),
  );
  const gained = await Promise.all(
    unread.map(async ({ query, page }) => {
      page.read = true;
      try {
        const passages = await task.act({ ...READ_PAGE, details: { url: page.url } }, () =>
          task.step(`read ${page.url}`, ({ signal }) => passagesAt(page.url, query, download, signal)),
        );
        page.passages = [...new Set([...page.passages, ...passages])];
        return true;
      } catch (error) {
        if (!(error instanceof TeamError) || task.signal.aborted) throw error;
        task.progress(error.message);
        return false;
      }
    }),
  );
  return gained.includes(true);
}
