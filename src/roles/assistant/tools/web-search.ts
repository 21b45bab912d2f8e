import type { ActionKind } from "../../../core/policy/action.ts";
import { defineTool, type Tool } from "../../../core/tools/tool.ts";
import { searchWeb, shortened } from "../../../services/search/search.ts";
import type { SearchSettings } from "../../../services/search/settings.ts";
import { maySearch } from "../../peers/search-consent.ts";
import type { Session } from "./tool.ts";

export const WEB_SEARCH: ActionKind = { name: "web_search", risk: "read" };

const WITHHELD = "The web was not searched, since the person does not allow it. Do not try again in another way.";

export function webSearchTool(settings: SearchSettings, confirm: boolean, { references, consentFor }: Session): Tool {
  return defineTool({
    ...WEB_SEARCH,
    description: "Searches the web, and returns numbered sources with excerpts.",
    input: { type: "object", properties: { query: { type: "string", minLength: 1 } }, required: ["query"] },
    async flow({ query }, task, { id }) {
      const search = { queries: [shortened(String(query))], provider: settings.provider, confirm };
      if (!(await maySearch(task, await consentFor(), search))) return WITHHELD;
      const hits = await task.step(`web_search ${id}`, ({ signal }) => searchWeb(settings, String(query), signal));
      const listed = hits.map(
        ({ url, title, snippet }) => `[${references.add({ url, title })}] ${title}\n${url}\n${snippet}`,
      );
      return listed.join("\n\n") || "The search worked, and found nothing.";
    },
  });
}
