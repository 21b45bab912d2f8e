import { createHmac } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Webhook } from "standardwebhooks";
import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { type Agent, type AgentDefinition, defineAgent, embedTeam, TeamError } from "../../src/index.ts";
import { Database } from "../../src/store/sqlite/database.ts";
import { MIGRATIONS } from "../../src/store/sqlite/migrations.ts";
import { noPostgres, servers, uniqueName } from "../scale/backends.ts";
import { folder, rpc, team, teamFile, userMessage } from "../support/teams.ts";

const KEY = Buffer.from("the key of the shop's webhook").toString("base64");
const SECRET = `whsec_${KEY}`;
const GITHUB_SECRET = "the secret of the repository";
const SHOP = { authorization: "Bearer token-of-the-shop" };
const backends = servers();

function standard(id: string, body: string, { secret = SECRET, lateS = 0 } = {}) {
  const at = new Date(Date.now() - lateS * 1000);
  const signature = new Webhook(secret).sign(id, at, body);
  return { "webhook-id": id, "webhook-timestamp": `${Math.floor(+at / 1000)}`, "webhook-signature": signature };
}

function github(event: string, body: string) {
  const signature = `sha256=${createHmac("sha256", GITHUB_SECRET).update(body).digest("hex")}`;
  return { "x-github-event": event, "x-github-delivery": crypto.randomUUID(), "x-hub-signature-256": signature };
}

/** Both hooks go to an agent that is not exposed. */
async function shop(code?: Agent | AgentDefinition, settings: object = {}) {
  const seen: unknown[] = [];
  const echo: Agent = async (task) => {
    await task.step("see", async () => void seen.push(task.input.data));
    return { text: `${task.person} ${task.trigger?.event ?? "-"}`, data: task.input.data };
  };
  const triggers = {
    order: { webhook: { signature: "standard", secret: "${HOOK_SECRET}" }, to: "desk", as: "shop" },
    repo: { webhook: { signature: "github", secret: GITHUB_SECRET }, to: "desk", as: "shop" },
  };
  const stateDir = folder();
  const running = await team(
    { lead: echo, desk: { code: code ?? echo } },
    { clients: { shop: { token: "token-of-the-shop" }, bob: { token: "token-of-bob" } }, triggers, ...settings },
    { env: { HOOK_SECRET: SECRET }, stateDir },
  );
  async function post(name: string, body: RequestInit["body"], headers: Record<string, string>, agent = "desk") {
    const response = await fetch(`${running.url(agent)}/hooks/${name}`, {
      method: "POST",
      body,
      headers,
      duplex: "half",
    });
    return { status: response.status, ...((await response.json()) as any) };
  }
  const result = (run: string) => running.advance("1ms").then(() => running.result(run));
  return {
    running,
    stateDir,
    post,
    seen,
    result,
    log: () => readFileSync(join(stateDir, "agents/desk/agent.log"), "utf8"),
  };
}

test("a signed delivery is one run of the trigger's client, however often it comes", async () => {
  const { post, seen, result, running } = await shop();
  const body = '{ "order": "환불-1" }\n';
  const answers = await Promise.all([0, 1, 2].map((lateS) => post("order", body, standard("m1", body, { lateS }))));
  const { run } = answers[0];
  expect(answers).toEqual(Array(3).fill({ status: 202, run: expect.stringMatching(run) }));
  expect(await result(run)).toMatchObject({ state: "completed", text: "shop -", data: { order: "환불-1" } });

  // A sender's clock does not move with the test's.
  await running.advance("3d");
  const rotating = standard("m2", body);
  const old = standard("m2", body, { secret: `whsec_${"A".repeat(32)}` })["webhook-signature"];
  rotating["webhook-signature"] = `v1a,AAAA ${old} ${rotating["webhook-signature"]}`;
  await result((await post("order", body, rotating)).run);
  expect(seen).toHaveLength(2);
});

test("a 64-bit id keeps its digits", async () => {
  const { post, result } = await shop();
  const body = String.raw`{"id":820982911946154508,"note":"\" 9007199254740993","rest":[7,0.12345678901234567891,1e30]}`;
  const { data } = await result((await post("order", body, standard("m1", body))).run);
  expect(data).toEqual({ id: "820982911946154508", note: '" 9007199254740993', rest: [7, 0.12345678901234568, 1e30] });
});

test("a delivery that is not properly signed starts nothing, and only the log says why", async () => {
  const { post, seen, log, running } = await shop();
  const good = standard("m1", "{}");
  const refused: [string, string, Record<string, string>, string][] = [
    ["order", "{ }", good, "No v1 signature"],
    ["order", "{}", { ...good, "webhook-id": "m2" }, "No v1 signature"],
    ["order", "{}", { ...good, "webhook-signature": good["webhook-signature"].replace("v1", "v2") }, "No v1 signature"],
    ["order", "{}", { ...good, "webhook-timestamp": "now" }, "not a whole number"],
    ["order", "{}", standard("m1", "{}", { lateS: 400 }), "5 minutes behind"],
    ["order", "{}", standard("m1", "{}", { lateS: -400 }), "5 minutes ahead"],
    ["order", "{}", SHOP, "triggers.order: It lacks one of the headers"],
    ["repo", "{ }", github("push", "{}"), "does not match"],
    ["repo", "{}", good, "triggers.repo: It has no X-Hub-Signature-256"],
  ];
  for (const [name, body, headers, reason] of refused) {
    const { status, error } = await post(name, body, headers);
    expect([status, error.message]).toEqual([401, "The delivery has no valid signature."]);
    await expect.poll(log).toContain(reason);
  }
  expect((await post("other", "{}", good)).status).toBe(404);
  expect((await post("order", "{}", good, "lead")).status).toBe(404);
  await running.advance("1ms");
  expect(seen).toEqual([]);
});

test("a body that is too large, is not JSON or misses the agent's input is refused", async () => {
  const { post } = await shop(defineAgent({ input: z.object({ order: z.string() }), run: async () => "taken" }));
  const send = (body: string) => post("order", body, standard("m1", body));
  const large = JSON.stringify({ order: "x".repeat(2 ** 20) });
  expect((await send(large)).status).toBe(413);
  expect((await post("order", new Response(large).body, standard("m1", large))).status).toBe(413);
  expect(await send("order=1")).toMatchObject({ status: 400, error: { code: "parse_error" } });
  expect(await send('{"order":1}')).toMatchObject({
    status: 400,
    error: { message: expect.stringContaining("order") },
  });
  expect((await send('{"order":"1"}')).status).toBe(202);
});

test("GitHub's ping starts nothing, a form is read, and a body under a new id is the same run", async () => {
  const { post, seen, result } = await shop();
  const ping = '{"zen":"Keep it simple.","hook_id":1}';
  for (const event of ["ping", "push"])
    expect(await post("repo", ping, github(event, ping))).toEqual({ status: 200, run: null });

  const data = { action: "opened", title: "a + b & 환불" };
  const form = new URLSearchParams({ payload: JSON.stringify(data) }).toString();
  const { run } = await post("repo", form, {
    ...github("issues", form),
    "content-type": "application/x-www-form-urlencoded",
  });
  expect(await result(run)).toMatchObject({ text: "shop issues", data });
  expect(await post("repo", form, github("push", form))).toEqual({ status: 202, run });
  expect(seen).toEqual([data]);
});

test.for(["SQLite", "Postgres"])(
  "on %s a repeat starts nothing once `keep` has removed its run",
  async (kind, { skip }) => {
    skip(kind === "Postgres" && noPostgres);
    const store = kind === "Postgres" ? backends.postgres.url : undefined;
    const { post, seen, running } = await shop(undefined, { name: uniqueName(), store, keep: { age: "1ms" } });
    const deliver = async () => [
      await post("order", "1", standard("m1", "1")),
      await post("repo", "2", github("push", "2")),
    ];
    const first = await deliver();
    for (const { run } of first)
      await expect.poll(() => running.result(run).catch((error) => error.code)).toBe("run_not_found");
    expect(await deliver()).toEqual(first);
    expect(seen).toEqual([1, 2]);
  },
);

test("a run leaves its own receipt, should the process that took the delivery have died before that", async () => {
  const { post, running, stateDir } = await shop((task) => task.sleep("1d"));
  const db = new Database(join(stateDir, "agents/desk/tasks.db"), MIGRATIONS);
  onTestFinished(() => db.close());
  const first = await post("repo", "{}", github("push", "{}"));
  await running.advance("1h");
  db.run("DELETE FROM records");
  await running.advance("1d");
  db.run("DELETE FROM tasks");
  expect(await post("repo", "{}", github("push", "{}"))).toEqual(first);
});

test("the secrets are hidden like any other, and the names of the schemes are not", async () => {
  const { post, result } = await shop(async () => `standard github ${KEY} ${GITHUB_SECRET}`);
  const { text } = await result((await post("order", "{}", standard("m1", "{}"))).run);
  expect(text).toBe("standard github [secret] [secret]");
});

test("at an agent that is not exposed, a run's owner can answer and retry it, and start no other", async () => {
  let tries = 0;
  const { post, running, result } = await shop(async (task) => {
    const { text } = await task.ask("Merge it?");
    tries += 1;
    if (tries === 1) throw new TeamError("down", "Not now.");
    return `${task.trigger?.event} ${text}`;
  });
  const send = (message: object, headers = SHOP) => rpc(running.url("desk"), "SendMessage", { message }, headers);
  const { run } = await post("repo", '{"n":1}', github("push", '{"n":1}'));
  expect((await result(run)).state).toBe("input-required");
  expect((await send(userMessage("yes", { taskId: run }), { authorization: "Bearer token-of-bob" })).status).toBe(403);
  expect((await running.ask("yes", { continue: run, as: "shop" })).state).toBe("failed");

  const metadata = { "urn:a2a-team:v1": { retryOf: run } };
  expect((await send(userMessage("Something else"))).error.message).toBe("Clients may not call desk.");
  expect((await send(userMessage("Something else", { metadata }))).error.message).toBe("Clients may not call desk.");
  const { result: retried } = await send(userMessage("", { metadata, parts: [{ data: { n: 1 } }] }));
  expect((await running.result(retried.task.id)).text).toBe("push yes");
});

test("an embedded team takes a delivery under the handler's path", async () => {
  const triggers = { order: { webhook: { signature: "standard", secret: SECRET } } };
  const dir = folder({ "team.yaml": teamFile({ solo: { run: "./solo.js" } }, { triggers }) });
  const seen: unknown[] = [];
  const embedded = embedTeam(join(dir, "team.yaml"), {
    agents: { solo: async (task) => void seen.push(task.input.data) },
  });
  onTestFinished(() => embedded.stop());
  const request = new Request("http://localhost/api/hooks/order", {
    method: "POST",
    body: "[1]",
    headers: standard("m1", "[1]"),
  });
  expect((await embedded.handler({ path: "/api" })(request)).status).toBe(202);
  await expect.poll(() => seen).toEqual([[1]]);
});
