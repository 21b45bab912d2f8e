import * as z from "zod";
import { defineAgent } from "../../core/agent/define-agent.ts";
import { count } from "../../core/schema/values.ts";
import { searchSettings } from "../../services/search/settings.ts";
import { abilityTag } from "../peers/abilities.ts";
import { READ_PAGE, WEB_SEARCH } from "./actions.ts";

export const web = defineAgent({
  description: "Searches the web for news and public facts, and gives the addresses of its sources",
  skills: [
    {
      id: "search",
      name: "Web search",
      description: "Looks up current events and public information on the internet",
      tags: [abilityTag("web-search"), "web", "internet", "online", "news", "weather", "웹", "인터넷", "뉴스", "날씨"],
      examples: ["Search the web for the latest news on electric cars", "인터넷에서 전기차 최신 뉴스를 검색해 줘"],
    },
  ],
  revision: 2,
  options: z.object({
    search: searchSettings.describe("The search service"),
    pages: count.default(3).describe("How many of the top pages are read when their excerpts are not enough"),
    confirm: z.boolean().default(true).describe("Asks the person before a search that they did not ask for"),
  }),
  async open(options, { download }) {
    const { webAgent } = await import("./agent.ts");
    return webAgent({ ...options, download });
  },
  actions: () => [WEB_SEARCH, READ_PAGE],
  run: (task, _options, agent) => agent(task),
});
