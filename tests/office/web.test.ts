import { expect, test } from "vitest";
import { scriptedModel } from "../../src/testing.ts";
import { localServer } from "../support/local-server.ts";
import { team } from "../support/teams.ts";
import { type Result, tavilyError, tavilyServer } from "./tavily-server.ts";

const PAGE = `<nav>Home</nav><h1>Seoul Tower</h1><p>Welcome to our site.</p><p>The height of Seoul Tower is 236 metres.</p><script>var height = "Seoul Tower"</script>`;

/** Every result's address is a page on a local site. */
async function site() {
  const visits: string[] = [];
  const url = await localServer((request) => {
    visits.push(new URL(request.url).pathname);
    return new Response(PAGE, {
      status: request.url.endsWith("gone") ? 404 : 200,
      headers: { "content-type": "text/html" },
    });
  });
  return {
    visits,
    hit: (id: string, content: string, score = 0.9): Result => ({ url: `${url}/${id}`, title: id, content, score }),
  };
}

const web = (search: object, options?: Parameters<typeof team>[2]) =>
  team({ search: { role: "web", search } }, { allow_private: ["127.0.0.1"] }, options);

test("with no model the best excerpt is quoted, and low scores are dropped", async () => {
  const { hit, visits } = await site();
  const weak = hit("weak", "The capital of Peru is a mystery.", 0.49);
  const good = hit("korea", "대한민국의 수도는 서울입니다.");
  const { search } = await tavilyServer((query) => (query.includes("Peru") ? [weak] : [good]));
  const running = await web(search);
  expect(await running.ask("대한민국 수도가 어디야?")).toMatchObject({
    text: good.content,
    basis: "web",
    sources: [{ url: good.url, title: "korea", quote: good.content }],
  });
  expect(await running.ask("What is the capital of Peru?")).toMatchObject({
    state: "completed",
    basis: "none",
    sources: [],
  });
  expect((await (await web({ ...search, min_score: 0.4 })).ask("What is the capital of Peru?")).basis).toBe("web");
  expect(visits).toEqual([]);
});

test("top pages are read when the excerpts are not enough, but not on a private network", async () => {
  const { hit, visits } = await site();
  const { search } = await tavilyServer(() => ["gone", "tower", "third", "fourth"].map((id) => hit(id, "A landmark.")));
  const guarded = await team({ search: { role: "web", search } });
  expect((await guarded.ask("What is the height of Seoul Tower?")).text).toBe("A landmark.");
  expect(visits).toEqual([]);

  expect(await (await web(search)).ask("What is the height of Seoul Tower?")).toMatchObject({
    text: "The height of Seoul Tower is 236 metres.",
    sources: [{ title: "tower" }],
  });
  expect(visits.sort()).toEqual(["/gone", "/third", "/tower"]);
});

test("several questions are searched at once", async () => {
  const { hit } = await site();
  const { search, queries } = await tavilyServer(async (query) => {
    await expect.poll(() => queries.length).toBe(2);
    return [
      query.includes("Peru") ? hit("peru", "Peru's capital is Lima.") : hit("chile", "Chile's capital is Santiago."),
    ];
  });
  const { text } = await (await web(search)).ask("What is the capital of Peru? What is the capital of Chile?");
  expect(text).toBe("Peru's capital is Lima. [1]\n\nChile's capital is Santiago. [2]");
});

test("a long request is shortened with its question kept, and history stays out", async () => {
  const { search, queries } = await tavilyServer(() => []);
  const running = await web(search);
  const { run, state } = await running.ask(`${"We have been planning a trip. ".repeat(30)}When is Chuseok?`);
  await running.ask("Search the web for tea prices", { continue: run });
  expect(state).toBe("completed");
  expect(queries).toEqual([expect.stringMatching(/^When is Chuseok\? .{300,383}$/), "tea prices"]);
});

test("a failed search is never 'nothing found'", async () => {
  const answers: Record<string, () => Response | Result[] | Promise<Result[]>> = {
    refused: () => tavilyError(400, "Bad query"),
    quota: () => tavilyError(432, "Over the plan"),
    down: () => new Response("<html>", { status: 502 }),
    garbled: () => new Response("<html>"),
    empty: () => [],
  };
  const { search, queries } = await tavilyServer((query) => answers[query]?.() ?? new Promise(() => {}));
  const running = await web(search);
  for (const [query, cause] of Object.entries({
    refused: "HTTP 400, Bad query",
    quota: "HTTP 432",
    down: "HTTP 502",
    garbled: "not a list",
  })) {
    expect((await running.ask(query)).error).toMatchObject({
      code: "search_failed",
      message: expect.stringContaining(cause),
    });
  }
  expect(queries).toEqual(["refused", "quota", "down", "down", "down", "garbled"]);
  expect((await running.ask({ text: "", data: { queries: ["empty", "refused"] } })).error?.code).toBe("search_failed");
  expect((await (await web({ ...search, timeout: "50ms" })).ask("silent")).error?.message).toContain("in time");
  expect((await (await web({ ...search, key: "wrong" })).ask("empty")).error?.hint).toContain("search.key");
});

test("a model answers with citations, and gets the pages when the excerpts fail it", async () => {
  const { hit, visits } = await site();
  const { search } = await tavilyServer(() => [
    hit("one", "Seoul Tower: height and hours"),
    hit("two", "Seoul Tower height"),
  ]);
  const model = scriptedModel([
    ...[{ data: { queries: ["Seoul Tower height"] } }, "NOT_FOUND", "It is 236 m [2] [7]."],
    ...[{ data: { queries: ["Seoul Tower hours"] } }, "NOT_FOUND", "NOT_FOUND"],
    { data: { queries: [], forbidden: true } },
  ]);
  const running = await web(search, { model });
  expect(await running.ask("Seoul Tower height")).toMatchObject({
    text: "It is 236 m [1].",
    sources: [{ title: "two" }],
  });
  expect(model.prompts.map(({ text }) => text?.includes("236 metres"))).toEqual([false, false, true]);
  expect(visits).toHaveLength(2);
  expect(await running.ask("Seoul Tower hours")).toMatchObject({
    basis: "none",
    text: "The web search found nothing on this.",
  });
  expect((await running.ask("Nicht im Netz suchen: Seoul Tower")).text).toContain("not searched");
});

test("SearXNG: no score is used, its commands are not obeyed, and it fails only when every engine does", async () => {
  const { hit } = await site();
  const queries: string[] = [];
  const url = await localServer((request) => {
    const { q = "", format } = Object.fromEntries(new URL(request.url).searchParams);
    queries.push(q);
    if (q === "forbidden" || format !== "json") return new Response("Forbidden", { status: 403 });
    if (q === "blocked" || q === "rare") {
      const answered = q === "rare" ? ", total_0_duckduckgo;dur=310.2, load_0_duckduckgo;dur=301.7" : "";
      const headers = { "server-timing": `total;dur=320.5, render;dur=0${answered}` };
      return Response.json({ results: [], unresponsive_engines: [["google", "CAPTCHA"]] }, { headers });
    }
    return Response.json({ results: [hit("css", "In CSS & HTML, important wins.", 0.1)], unresponsive_engines: [] });
  });
  const running = await web({ provider: "searxng", url: `${url}/` });
  expect((await running.ask("!!important css & html")).basis).toBe("web");
  expect(queries).toEqual(["important css & html"]);
  expect((await running.ask("zebra migration")).basis).toBe("none");
  expect(await running.ask("rare")).toMatchObject({ state: "completed", basis: "none" });
  expect((await running.ask("blocked")).error?.message).toContain("google: CAPTCHA");
  expect((await running.ask("forbidden")).error?.hint).toContain("search.formats");
});
