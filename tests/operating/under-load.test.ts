/** `CASES=20 MODEL_MS=12000` is the full form, and `STORE=postgres` runs it on Postgres. */

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { modelServer } from "../support/model-server.ts";
import { startPostgres } from "../support/services.ts";
import { live } from "./live.ts";

const RELOADS = Number(process.env.CASES ?? 5);
const MODEL_MS = Number(process.env.MODEL_MS ?? 1000);
const CLIENTS = 8;

const DESK = `import { appendFileSync } from "node:fs";
import { mark } from "./mark.js";
export default async (task) => {
  if (task.trigger) return task.step("tick", async () => appendFileSync("ticks", task.trigger.time + "\\n"));
  if (task.input.text === "ping") return mark;
  const plan = await task.generate({ messages: [{ role: "user", text: mark + " plan " + task.input.text }] });
  return (await task.call("writer", plan.text)).text;
};`;

async function store(): Promise<string | undefined> {
  if (process.env.STORE !== "postgres") return undefined;
  const postgres = await startPostgres();
  onTestFinished(() => postgres.close());
  return postgres.url;
}

test("reloads under steady load refuse no request, repeat no model call and miss no tick", {
  timeout: 900_000,
}, async () => {
  const jobOf = (request: any): string => /\w+ job-\d+/.exec(JSON.stringify(request.messages.at(-1)))?.[0] ?? "";
  const provider = await modelServer((request) =>
    sleep(MODEL_MS, jobOf(request).replace("write", "done").replace("plan", "write")),
  );
  const team = await live(
    { desk: { run: "./desk.js", calls: ["writer"] }, writer: { role: "assistant", instruction: "Style 0." } },
    {
      store: await store(),
      model: provider.model,
      clients: { alice: { token: "${ALICE}" }, bob: { token: "bob-token" } },
      triggers: { beat: { cron: "* * * * * *", as: "bob", text: "tick" } },
    },
    {
      "desk.js": DESK,
      "mark.js": 'export const mark = "m0";',
      ".env": "ALICE=alice-0\n",
      "package.json": '{"type":"module"}',
    },
  );

  const answers: [expected: string, got: string][] = [];
  let [jobs, mark, alice, isOver] = [0, "m0", "alice-0", false];
  async function client(isQuick: boolean): Promise<void> {
    while (!isOver) {
      const text = isQuick ? "ping" : `job-${jobs++}`;
      const answer = await team.ask(text, "bob-token").catch((error) => `${error} ${error.cause}`);
      answers.push(isQuick ? ["m", answer.replace(/^m\d+$/, "m")] : [`done ${text}`, answer]);
      await sleep(Math.random() * (isQuick ? 400 : 200));
    }
  }
  const load = Array.from({ length: CLIENTS }, (_, index) => client(index < 2));
  await expect.poll(() => provider.requests.length).toBeGreaterThan(0);

  const reload = async () => {
    const { json, stderr } = await team.run("reload", "--json");
    expect(json.changes, stderr).toBeDefined();
    return Object.fromEntries(json.changes.map(({ agent, parts }: any) => [agent, parts.join()]));
  };
  const edits = [
    async function token(turn: number) {
      const old = alice;
      alice = `alice-${turn}`;
      team.write(".env", `ALICE=${alice}\n`);
      expect(await reload()).toMatchObject({ desk: "clients" });
      expect(await team.ask("ping", old)).toContain('"status":401');
    },
    async function prompt(turn: number) {
      team.agents.writer.instruction = `Style ${turn}.`;
      team.save();
      expect(await reload()).toEqual({ writer: "settings" });
      await expect.poll(() => JSON.stringify(provider.requests.slice(-CLIENTS))).toContain(`Style ${turn}.`);
    },
    async function code(turn: number) {
      mark = `m${turn}`;
      team.write("mark.js", `export const mark = "${mark}";`);
      expect(await reload()).toEqual({ desk: "code" });
    },
    async function newAgent(turn: number) {
      team.agents[`extra${turn}`] = { role: "assistant" };
      team.agents.desk.calls.push(`extra${turn}`);
      team.save();
      expect(await reload()).toEqual({ desk: "settings", [`extra${turn}`]: "added" });
    },
    async function mistake() {
      team.write("mark.js", "export const mark = ;");
      const { code, stderr } = await team.run("reload");
      expect([code, stderr]).toEqual([2, expect.stringMatching(/desk\.js.*cannot be loaded[\s\S]*runs on as it was/)]);
      team.write("mark.js", `export const mark = "${mark}";`);
    },
  ];
  try {
    for (let turn = 1; turn <= RELOADS; turn += 1) {
      await edits[(turn - 1) % edits.length]!(turn);
      expect(await team.ask("ping", alice)).toBe(mark);
    }
  } finally {
    isOver = true;
  }
  await Promise.all(load);
  await team.run("down");

  expect(answers.filter(([expected, got]) => expected !== got)).toEqual([]);
  const calls = provider.requests.map(jobOf);
  expect([calls.length, new Set(calls).size, provider.aborted]).toEqual([2 * jobs, 2 * jobs, 0]);
  const ticks = readFileSync(join(team.dir, "ticks"), "utf8").trim().split("\n").map(Date.parse).sort();
  expect(new Set(ticks).size).toBe(ticks.length);
  // A machine that stalls skips times, and says so. A reload that counted as downtime would give another cause.
  const stalls = readFileSync(join(team.dir, ".a2a-team/agents/desk/agent.log"), "utf8")
    .split("\n")
    .flatMap((line) => (line.includes('"cause":"stalled"') ? JSON.parse(line) : []));
  const times = Array.from({ length: (ticks.at(-1)! - ticks[0]!) / 1000 }, (_, index) => ticks[0]! + index * 1000);
  const skipped = times.filter((time) => !ticks.includes(time));
  const isInStall = (time: number) =>
    stalls.some(({ from, before }) => Date.parse(from) <= time && time < Date.parse(before));
  expect(skipped.filter((time) => !isInStall(time))).toEqual([]);
  if (process.env.CASES)
    console.log(
      `${RELOADS} reloads, ${answers.length} requests, ${calls.length} model calls, ${ticks.length} ticks, ${skipped.length} skipped`,
    );
});
