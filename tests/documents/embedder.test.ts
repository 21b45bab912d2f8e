import { expect, test } from "vitest";
import { priceOf } from "../../src/models/price.ts";
import { providerEmbedder } from "../../src/models/provider-embedder.ts";
import { localServer } from "../support/local-server.ts";

const { signal } = new AbortController();
const TEXTS = Array.from({ length: 64 }, (_, number) => `text ${number}`);
const NUMBERS = TEXTS.map((_, number) => number);
const vectorOf = (text: string): number[] => [Number(/\d+/.exec(text)?.[0] ?? 0), text.includes("END") ? 1 : 0];

/** `refuse` gives the status with which a request is refused. A text counts as one token. */
async function embedderAt(refuse: (texts: string[]) => number | false) {
  const seen = { refused: 0, taken: 0 };
  const url = await localServer(async (request) => {
    const { input }: any = await request.json();
    const status = refuse(input);
    if (status) seen.refused += 1;
    if (status) return Response.json({ error: { message: "not this" } }, { status });
    seen.taken += input.length;
    const data = input.map((text: string, index: number) => ({ index, embedding: vectorOf(text) }));
    return Response.json({ data, usage: { prompt_tokens: input.length } });
  });
  const embedder = providerEmbedder({ name: "openai/one", url });
  return { seen, embed: (texts: string[]) => embedder.embed(texts, "passage", signal) };
}

test.for([
  [10, 400],
  [32, 413],
  [1, 422],
] as const)("a server that takes %i texts a request gets them all, and its limit is learnt", async ([most, status]) => {
  const { embed, seen } = await embedderAt((texts) => texts.length > most && status);
  const { vectors, tokens } = await embed(TEXTS);
  expect(vectors.map((vector) => vector?.[0])).toEqual(NUMBERS);
  expect(tokens).toBe(seen.taken);
  seen.refused = 0;
  await embed(TEXTS);
  expect(seen.refused).toBe(0);
});

test.for([400, 500])("a text that is refused with %i for its length is embedded to its end", async (status) => {
  const { embed, seen } = await embedderAt((texts) => texts.some(({ length }) => length > 512) && status);
  const texts = ["text 1", `${"word ".repeat(380)}END`, "text 3"];
  const { vectors } = await embed(texts);
  expect(vectors.map((vector) => [...(vector ?? [])])).toEqual([
    [1, 0],
    [0, 0.25],
    [3, 0],
  ]);
  seen.refused = 0;
  await embed(texts);
  expect(seen.refused).toBe(0);
});

test("one text that is refused keeps no other from its vector", async () => {
  const { embed } = await embedderAt((texts) => texts.includes("text 7") && 400);
  const { vectors } = await embed(TEXTS);
  expect(vectors.map((vector) => vector?.[0])).toEqual(NUMBERS.map((number) => (number === 7 ? undefined : number)));
});

test("a server that refuses everything is given up on at once", async () => {
  const { embed, seen } = await embedderAt(() => 400);
  await expect(embed(TEXTS)).rejects.toMatchObject({ code: "model_refused" });
  expect(seen.refused).toBe(2);
});

test("Gemini's retryDelay is waited for, and its tokens are counted and have a price", async () => {
  const times: number[] = [];
  const url = await localServer(async () =>
    times.push(performance.now()) === 1
      ? Response.json(
          { error: { code: 429, message: "Slow down", details: [{ retryDelay: "0.9s" }] } },
          { status: 429 },
        )
      : Response.json({ embedding: { values: [1] }, usageMetadata: { promptTokenCount: 4 } }),
  );
  const embedder = providerEmbedder({ name: "google/gemini-embedding-001", url });
  expect((await embedder.embed(["leave"], "question", signal)).tokens).toBe(4);
  expect(Number(times[1]) - Number(times[0])).toBeGreaterThan(850);
  expect((await priceOf({ name: embedder.model ?? "" }))?.input).toBeGreaterThan(0);
});
