import { createHmac } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { type Agent, TeamError } from "../../src/index.ts";
import { noPostgres, uniqueName } from "../scale/backends.ts";
import { cli, running } from "../support/cli.ts";
import { localServer } from "../support/local-server.ts";
import { startPostgres } from "../support/services.ts";
import { folder, freePorts, team, teamFile } from "../support/teams.ts";

const KEY = Buffer.alloc(32, 7);
const secret = `whsec_${KEY.toString("base64")}`;
const clients = {
  alice: { token: "alice-token", groups: ["staff"] },
  bob: { token: "bob-token", groups: ["staff"] },
  carol: { token: "carol-token", groups: ["staff"] },
  dave: { token: "dave-token" },
};
/** Puts the clock of a command, and of the processes that it starts, two hours ahead. */
const LATER = "const now = Date.now; Date.now = () => now() + 7_200_000;";
const refund: Agent = async (task) => String(await task.approve("refund", { sum: 5 }, { by: "staff" }));

/** Takes only what is signed as Standard Webhooks says, and nothing while it is `down`. */
async function receiver() {
  const state = { down: false, tries: [] as string[], taken: [] as any[] };
  const url = await localServer(async (request) => {
    const [id, time, signature] = ["id", "timestamp", "signature"].map((name) =>
      request.headers.get(`webhook-${name}`),
    );
    const body = await request.text();
    const expected = createHmac("sha256", KEY).update(`${id}.${time}.${body}`).digest("base64");
    if (signature !== `v1,${expected}`) return new Response(null, { status: 401 });
    state.tries.push(id!);
    if (!state.down) state.taken.push(JSON.parse(body));
    return new Response(null, { status: state.down ? 503 : 204 });
  });
  return Object.assign(state, { notify: { url, secret } });
}

describe("notify", () => {
  test("is tried under one id while it is down, across a restart, and only for what still waits", async () => {
    const hook = Object.assign(await receiver(), { down: true });
    const stateDir = folder();
    const start = () => team({ refund }, { clients, notify: hook.notify }, { stateDir });
    const before = await start();
    const decided = await before.ask("go");
    await before.ask("go");
    const [first, second] = await before.approvals({ as: "bob" });
    await before.approve(first!.id, { as: "bob" });
    expect((await before.result(decided.run)).text).toBe("true");
    await expect.poll(() => hook.tries.filter((id) => id === second!.id).length).toBeGreaterThan(1);
    await before.stop();

    hook.down = false;
    const after = await start();
    await expect.poll(() => hook.taken).toHaveLength(1);
    await after.approve(second!.id, { as: "bob" });
    await after.stop();
    expect(hook.taken).toEqual([{ type: "approval.waiting", timestamp: expect.any(String), data: second }]);
  });

  test("with a secret that cannot sign, or credentials in its address, is refused with its line", async () => {
    const start = (url: string, secret: string) => team({ desk: { code: refund, notify: { url, secret } } });
    await expect(start("http://127.0.0.1:1", "hunter2")).rejects.toThrow(/team\.yaml:\d+.*whsec_/s);
    await expect(start("http://me:pw@127.0.0.1:1", secret)).rejects.toThrow(/team\.yaml:\d+.*credentials/s);
  });
});

test("whether an approved effect of unknown outcome is repeated is for the group to say", async () => {
  let payments = 0;
  const pay = async () => {
    payments += 1;
    throw new TeamError("timeout", "The bank did not answer.", { transient: true, uncertain: true });
  };
  const code: Agent = async (task) => {
    if ((await refund(task)) === "true") await task.step("pay", pay, { idempotent: false });
  };
  const desk = await team({ desk: { code, retries: 1 } }, { clients });
  const { run } = await desk.ask("go");
  await desk.approve((await desk.approvals({ as: "bob" }))[0]!.id, { as: "bob" });
  await desk.advance("1m");
  const [repeat] = await desk.approvals({ as: "bob" });
  expect([repeat?.action, (await desk.result(run)).question]).toEqual([expect.stringContaining("Repeat step"), null]);
  await desk.deny(repeat!.id, { as: "bob" });
  expect([(await desk.result(run)).error?.code, payments]).toEqual(["outcome_unknown", 1]);
});

test("a decision after the deadline is refused, though no process was up to close it", async () => {
  const dir = folder({
    "team.yaml": teamFile({ desk: { run: "./desk.mjs" } }, { clients, port: await freePorts() }),
    "desk.mjs": `export default async (task) => String(await task.approve("refund", null, { by: "staff", timeout: "1h" }));`,
  });
  await cli(dir, ["ask", "go"]);
  const [{ id }] = (await cli(dir, ["approvals", "--json", "--as", "bob"])).json;
  const later = { NODE_OPTIONS: `--import=${join(folder({ "later.mjs": LATER }), "later.mjs")}` };
  expect((await cli(dir, ["approvals", "--json", "--as", "bob"], later)).json).toEqual([]);
  expect((await cli(dir, ["approve", id, "--as", "bob"], later)).stderr).toContain("timed out");
}, 60_000);

test.skipIf(noPostgres)("two replicas on Postgres tell of an approval once, and take one decision", async (context) => {
  const postgres = await startPostgres();
  context.onTestFinished(() => postgres.close());
  const hook = await receiver();
  const settings = { name: uniqueName(), store: postgres.url, clients, notify: hook.notify };
  const [one, two] = [await team({ refund }, settings), await team({ refund }, settings)];
  const { run } = await one.ask("go");
  const { id } = (await two.approvals({ as: "bob" }))[0]!;
  await expect.poll(() => hook.tries).toEqual([id]);
  const answers = await Promise.allSettled([one.approve(id, { as: "bob" }), two.deny(id, { as: "carol" })]);
  expect(answers.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
  await expect.poll(async () => (await one.result(run)).text).toBe(String(answers[0].status === "fulfilled"));
  expect(hook.tries).toEqual([id]);
});

test("the commands work with the team down, and with one agent up", async () => {
  const hook = await receiver();
  const agents = { top: { run: "./top.mjs", calls: ["desk"] }, desk: { run: "./desk.mjs", notify: hook.notify } };
  const dir = folder({
    "team.yaml": teamFile(agents, { clients, port: await freePorts() }),
    "top.mjs": `export default (task) => task.call("desk", task.input);`,
    "desk.mjs": `export default async (task) =>
      [await task.approve("refund", { sum: 5 }, { by: "staff" }), await task.approve("tip", null, { by: "staff" })].join();`,
  });
  const listed = async (as: string) => (await cli(dir, ["approvals", "--json", "--as", as])).json;
  const asked = await cli(dir, ["ask", "--json", "go"]);
  const { run } = asked.json;
  const [first] = await listed("bob");
  expect([asked.code, first, hook.tries]).toMatchObject([3, { run, action: "refund", person: "alice" }, [first.id]]);
  expect((await cli(dir, ["approvals", "--token", "wrong"])).stderr).toContain("unauthenticated");
  expect((await cli(dir, ["approve", first.id, "--as", "bob"])).stdout).toBe(`Approved: refund (run ${run})\n`);

  await running(dir, ["serve", "desk"]);
  const [second] = await listed("carol");
  expect((await cli(dir, ["approve", second.id])).stderr).toContain("own_approval");
  expect((await cli(dir, ["deny", second.id, "--as", "carol"])).code).toBe(0);
  await running(dir, ["serve", "top"]);
  await expect
    .poll(async () => (await cli(dir, ["show", run])).stdout)
    .toMatch(/desk: bob approved refund.*desk: carol denied tip.*true,false/s);

  await cli(dir, ["export", "desk", "slice"]);
  expect(Object.keys(parse(readFileSync(join(dir, "slice/team.yaml"), "utf8")).clients)).toEqual([
    "alice",
    "bob",
    "carol",
  ]);
}, 120_000);
