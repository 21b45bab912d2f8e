import fc from "fast-check";
import { expect, test } from "vitest";
import type { Agent } from "../../src/index.ts";
import { modelServer } from "../support/model-server.ts";
import { folder, rpc, team, userMessage } from "../support/teams.ts";

/** What one task does: its own model calls and its children, together or in turn, and then perhaps it fails. */
type Tree = { own: number; children: Tree[]; together: boolean; fails: boolean };

const NAMES = ["a", "b", "c", "d"];

const trees = (depth: number): fc.Arbitrary<Tree> =>
  fc.record({
    own: fc.nat(3),
    children: depth === 0 ? fc.constant([]) : fc.array(trees(depth - 1), { maxLength: 3 }),
    together: fc.boolean(),
    fails: fc.nat(7).map((drawn) => drawn === 7),
  });

const walk =
  (next: string): Agent =>
  async (task) => {
    const { own, children, together, fails } = task.input.data as Tree;
    const jobs = [
      ...Array.from({ length: own }, (_, index) => () => task.generate(`prompt ${index}`)),
      ...children.map((data) => () => task.call(next, { text: "", data })),
    ];
    if (together) await Promise.all(jobs.map((job) => job()));
    else for (const job of jobs) await job();
    if (fails) task.reject("no");
    return "done";
  };

async function chain() {
  const server = await modelServer(() => "one two three");
  const members = Object.fromEntries(
    NAMES.map((name, index) => [
      name,
      { code: walk(NAMES[index + 1] ?? ""), calls: NAMES.slice(index + 1, index + 2) },
    ]),
  );
  const { url } = await team(members, { model: server.model, limits: { model_calls: 0 } });
  async function run(data: Tree, limits: object) {
    const before = { ...server.counted };
    const metadata = { "urn:a2a-team:v1": { limits } };
    const { task } = (await rpc(url(), "SendMessage", { message: userMessage("", { parts: [{ data }], metadata }) }))
      .result;
    const since = (key: keyof typeof before) => server.counted[key] - before[key];
    const counted = {
      modelCalls: since("modelCalls"),
      inputTokens: since("inputTokens"),
      outputTokens: since("outputTokens"),
    };
    return { ...task.metadata["urn:a2a-team:v1"], counted };
  }
  return run;
}

const wanted = ({ own, children }: Tree): number => children.reduce((sum, child) => sum + wanted(child), own);
const fails = (tree: Tree): boolean => tree.fails || tree.children.some(fails);

test("over random call trees, model calls never exceed the root's limit, and complete usage is exact", async () => {
  const run = await chain();
  const seen = new Set<string>();
  const property = fc.asyncProperty(trees(3), fc.integer({ min: 1, max: 15 }), async (tree, modelCalls) => {
    const { usage, error, counted } = await run(tree, { modelCalls });
    expect(counted.modelCalls).toBeLessThanOrEqual(modelCalls);
    if (usage.complete) expect(usage).toMatchObject(counted);
    if (!fails(tree)) expect(error?.code).toBe(wanted(tree) > modelCalls ? "budget_exceeded" : undefined);
    seen.add(`${error?.code} ${usage.complete}`);
  });
  await fc.assert(property, { seed: 20_261_225, numRuns: Number(process.env.TEST_RUNS ?? 40), endOnFailure: true });
  expect([...seen]).toEqual(expect.arrayContaining(["undefined true", "budget_exceeded true", "declined true"]));
});

test("a lone busy branch beside idle ones can use the whole limit", async () => {
  const run = await chain();
  const node = (own: number, ...children: Tree[]): Tree => ({ own, children, together: true, fails: false });
  const { error, counted } = await run(node(0, node(0), node(0, node(0), node(0, node(20))), node(0)), {
    modelCalls: 20,
  });
  expect([error, counted.modelCalls]).toEqual([null, 20]);
});

test("output is capped to what is left, and the error names the setting and keeps the partial text", async () => {
  const server = await modelServer(() => "word ".repeat(5000));
  const { ask } = await team(
    {
      lead: { calls: ["writer"], code: (task) => task.call("writer", "go") },
      writer: (task) => task.generate({ text: "write", stream: true }),
    },
    { model: server.model, limits: { tokens: 300 } },
  );
  const { error, text, usage } = await ask("go");
  expect(error).toMatchObject({ code: "budget_exceeded", hint: expect.stringContaining("limits.tokens") });
  expect(server.requests[0].max_tokens ?? server.requests[0].max_completion_tokens).toBeLessThan(300);
  expect(text).toMatch(/^word word/);
  expect(usage).toMatchObject({ ...server.counted, complete: true });
});

test("what was spent before a restart still counts after it", async () => {
  const server = await modelServer(() => "ok");
  const spend: Agent = async (task) => {
    await Promise.all([task.generate("1"), task.generate("2")]);
    await task.ask("More?");
    for (const prompt of ["3", "4"]) await task.generate(prompt);
  };
  const stateDir = folder();
  const members = { lead: { calls: ["spend"], code: (task: any) => task.call("spend", "go") }, spend };
  const start = () => team(members, { model: server.model, limits: { model_calls: 3 } }, { stateDir });
  const first = await start();
  const { run } = await first.ask("go");
  await first.stop();
  const { error, usage } = await (await start()).ask("yes", { continue: run });
  expect([error?.code, usage.modelCalls, server.counted.modelCalls]).toEqual(["budget_exceeded", 3, 3]);
});
