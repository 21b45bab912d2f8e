import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { noPostgres, servers, uniqueName } from "../scale/backends.ts";
import { localServer } from "../support/local-server.ts";
import { installed } from "../support/services.ts";
import { folder, team } from "../support/teams.ts";
import { missing } from "../support/tools.ts";

const FILES = { "leave.txt": "Annual leave is fifteen days.", "parking.txt": "Visitors park in the basement." };
const SUBJECTS = [/leave|휴가/, /park|주차/];

/** Texts on one subject point the same way, in either language. Other questions and passages point apart. */
function vectorOf(text: string): number[] {
  const subject = SUBJECTS.findIndex((pattern) => pattern.test(text));
  const axis = subject >= 0 ? subject : text.endsWith("?") ? 2 : 3;
  return [0, 1, 2, 3].map((at) => (at === axis ? 1 : 0));
}

/** Speaks the embedding call of OpenAI, Google and Ollama. */
async function embeddingServer() {
  const state = { texts: [] as string[], keys: new Set<unknown>(), status: 200 };
  const url = await localServer(async (request) => {
    const body: any = await request.json();
    const texts: string[] = body.input ?? (body.requests ?? [body]).map(({ content }: any) => content.parts[0].text);
    const vectors = texts.map(vectorOf);
    const replies: Record<string, object> = {
      "/embeddings": {
        data: vectors.map((embedding, index) => ({ index, embedding })).reverse(),
        usage: { total_tokens: 9 },
      },
      "/v1beta/models/one:batchEmbedContents": { embeddings: vectors.map((values) => ({ values })) },
      "/v1beta/models/one:embedContent": { embedding: { values: vectors[0] } },
      "/api/embed": { embeddings: vectors },
    };
    state.texts.push(...texts);
    state.keys.add(request.headers.get("authorization") ?? request.headers.get("x-goog-api-key"));
    if (state.status !== 200) return Response.json({ error: { message: "refused" } }, { status: state.status });
    return Response.json(replies[new URL(request.url).pathname]);
  });
  const embedded = () => state.texts.splice(0).filter((text) => /days|basement/.test(text));
  return Object.assign(state, { url, embedded });
}

test.for([
  ["openai", "Bearer key-for-the-test"],
  ["google", "key-for-the-test"],
  ["ollama", "Bearer key-for-the-test"],
])("through %s, a Korean question finds an English document", async ([provider, sent]) => {
  const server = await embeddingServer();
  const embeddings = { name: `${provider}/one`, url: server.url, key: "key-for-the-test" };
  const { ask } = await team({ docs: { role: "docs", folder: folder(FILES), embeddings } });
  expect(await ask("휴가는 며칠인가요?")).toMatchObject({ text: FILES["leave.txt"], warnings: [] });
  expect((await ask("Who invented the telescope?")).basis).toBe("none");
  expect([...server.keys]).toEqual([sent]);
});

test("a model that cannot read a script, and so finds all its texts alike, does not make them match", async () => {
  const url = await localServer(async (request) => {
    const { input }: any = await request.json();
    return Response.json({ embeddings: input.map((text: string) => (/\p{sc=Han}/u.test(text) ? [1, 0] : [0, 1])) });
  });
  const docs = { role: "docs", folder: folder({ "a.txt": "访客可以把车停在地下车库。" }) };
  const { ask } = await team({ docs: { ...docs, embeddings: { name: "ollama/one", url } } });
  expect((await ask("望远镜是谁发明的？")).basis).toBe("none");
  expect((await ask("访客的车停在哪里？")).basis).toBe("documents");
});

test("while the model is refused, words alone answer, with a warning", async () => {
  const server = await embeddingServer();
  server.status = 401;
  const embeddings = { name: "openai/one", url: server.url };
  const { ask } = await team({ docs: { role: "docs", folder: folder(FILES), embeddings } });
  const { text, warnings } = await ask("Where do visitors park?");
  expect(text).toBe(FILES["parking.txt"]);
  expect(warnings[0]).toContain("by their words alone");
});

test.for(["openai", "google", "ollama"])("a page where %s should answer with vectors is named", async (provider) => {
  const url = await localServer(async () => new Response("<h1>Sign in</h1>"));
  const embeddings = { name: `${provider}/one`, url };
  const { ask } = await team({ docs: { role: "docs", folder: folder(FILES), embeddings } });
  expect((await ask("Where do visitors park?")).warnings[0]).toContain("did not answer with a vector for each text");
});

const started = servers();
const noVectors = noPostgres || missing("pgvector", installed.pgvector);

describe.for(["SQLite", "Postgres"])("the index on %s", (kind) => {
  test.skipIf(kind === "Postgres" && noVectors)("embeds a passage once, and again for a new model", async () => {
    const server = await embeddingServer();
    const [dir, stateDir] = [folder(FILES), folder()];
    const settings = { name: uniqueName(), ...(kind === "Postgres" && { store: await started.postgres.database() }) };
    const start = (model: string) =>
      team({ docs: { role: "docs", folder: dir, embeddings: { name: model, url: server.url } } }, settings, {
        stateDir,
      });

    const first = await start("openai/one");
    expect((await first.ask("주차는 어디에 하나요?")).text).toBe(FILES["parking.txt"]);
    expect(server.embedded()).toHaveLength(2);
    writeFileSync(join(dir, "leave.txt"), "Annual leave is twenty days.");
    expect((await first.ask("휴가는 며칠인가요?")).text).toContain("twenty");
    expect(server.embedded()).toEqual(["Annual leave is twenty days."]);
    await first.stop();

    const again = await start("openai/one");
    await again.ask("휴가는 며칠인가요?");
    expect(server.embedded()).toEqual([]);
    await again.stop();

    const changed = await start("openai/two");
    expect((await changed.ask("휴가는 며칠인가요?")).text).toContain("twenty");
    expect(server.embedded()).toHaveLength(2);
  });

  test.skipIf(kind === "Postgres" && noPostgres)("finds by words, and keeps an attachment apart", async () => {
    const settings = { name: uniqueName(), ...(kind === "Postgres" && { store: await started.postgres.database() }) };
    const { ask } = await team(
      { docs: { role: "docs", folder: folder({ ...FILES, "a.md": "서울은 본사다." }) } },
      settings,
    );
    expect((await ask("Where do visitors park?")).text).toBe(FILES["parking.txt"]);
    expect((await ask("서울")).text).toBe("서울은 본사다.");
    const files = [{ name: "deal.txt", mediaType: "text/plain", bytes: Buffer.from("The merger closes in May.") }];
    expect((await ask({ text: "When does the merger close?", files })).text).toContain("May");
    expect((await ask("When does the merger close?")).basis).toBe("none");
  });
});

test("an identifier finds its own row, and the question's embedding is on the run's budget", async () => {
  const server = await embeddingServer();
  const rows = Array.from({ length: 200 }, (_, at) => `INV-${7000 + at},parking,${at}`);
  const dir = folder({ "invoices.csv": `Invoice,For,Amount\n${rows.join("\n")}` });
  const { ask } = await team({
    docs: { role: "docs", folder: dir, embeddings: { name: "openai/one", url: server.url } },
  });
  await ask("Warm up");
  expect(await ask("How much was parking invoice INV-7150?")).toMatchObject({
    sources: [{ row: 152 }],
    usage: { modelCalls: 1, inputTokens: expect.toSatisfy((tokens: number) => tokens > 0) },
  });
  expect((await ask("How much was parking invoice INV-9999?")).basis).toBe("none");
});
