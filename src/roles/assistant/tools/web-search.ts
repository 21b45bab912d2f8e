import { searchWeb } from "../../../services/search/search.ts";
import type { SearchSettings } from "../../../services/search/settings.ts";
import type { Session, Tool } from "./tool.ts";

export function webSearchTool(settings: SearchSettings, { task, references }: Session): Tool {
  return {
    name: "web_search",
    description: "Searches the web, and returns numbered sources with excerpts.",
    input: { type: "object", properties: { query: { type: "string", minLength: 1 } }, required: ["query"] },
    async run({ query }, step) {
      const hits = await task.step(step, ({ signal }) => searchWeb(settings, String(query), signal));
      const listed = hits.map(
        ({ url, title, snippet }) => `[${references.add({ url, title })}] ${title}\n${url}\n${snippet}`,
      );
      return listed.join("\n\n") || "The search worked, and found nothing.";
    },
  };
}
