import { defineTool, type Tool } from "../../../core/tools/tool.ts";
import { searchWeb } from "../../../services/search/search.ts";
import type { SearchSettings } from "../../../services/search/settings.ts";
import type { Session } from "./tool.ts";

export function webSearchTool(settings: SearchSettings, { references }: Session): Tool {
  return defineTool({
    name: "web_search",
    risk: "read",
    description: "Searches the web, and returns numbered sources with excerpts.",
    input: { type: "object", properties: { query: { type: "string", minLength: 1 } }, required: ["query"] },
    async flow({ query }, task, { id }) {
      const hits = await task.step(`web_search ${id}`, ({ signal }) => searchWeb(settings, String(query), signal));
      const listed = hits.map(
        ({ url, title, snippet }) => `[${references.add({ url, title })}] ${title}\n${url}\n${snippet}`,
      );
      return listed.join("\n\n") || "The search worked, and found nothing.";
    },
  });
}
