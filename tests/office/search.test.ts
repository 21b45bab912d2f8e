import { expect, test } from "vitest";
import { team } from "../support/teams.ts";
import { tavilyError, tavilyServer } from "./tavily-server.ts";

test.for([
  ["no pause", "", 3],
  ["an hour's pause in seconds", "3600", 1],
  ["an hour's pause as a date", new Date(Date.now() + 3_600_000).toUTCString(), 1],
] as const)("a busy search that asks for %s", async ([, pause, requests]) => {
  const { queries, search } = await tavilyServer(() => tavilyError(429, "Slow down", { "retry-after": pause }));
  const { ask } = await team({ web: { role: "web", search } });
  expect((await ask("Search the web for lamps")).error?.code).toBe("search_failed");
  expect(queries).toHaveLength(requests);
});
