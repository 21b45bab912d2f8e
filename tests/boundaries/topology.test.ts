import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { audienceOf, tokenSigner } from "../../src/access/agent-token.ts";
import { OPERATOR, privateKeyOf } from "../../src/access/keys.ts";
import { loadTeam } from "../../src/team/load.ts";
import { configuredAddresses, shareOf } from "../../src/team/slices.ts";
import { cli } from "../support/cli.ts";
import { folder, rpc, team, teamFile, userMessage } from "../support/teams.ts";
import { bearer, envelope, post } from "./http.ts";

const CALLS: Record<string, string[]> = {
  manager: ["worker", "writer"],
  worker: ["critic"],
  writer: ["critic", "archive"],
  critic: [],
  archive: [],
};
const NAMES = Object.keys(CALLS);
const ALICE = "alice-token-0123456789";

const message = () => ({ message: userMessage("nobody") });
const task = () => ({ id: "absent" });
const push = () => ({ taskId: "absent", id: "absent", url: "http://127.0.0.1:1/" });
const METHODS: Record<string, () => object> = {
  SendMessage: message,
  SendStreamingMessage: message,
  GetTask: task,
  ListTasks: () => ({}),
  CancelTask: task,
  SubscribeToTask: task,
  CreateTaskPushNotificationConfig: push,
  GetTaskPushNotificationConfig: push,
  ListTaskPushNotificationConfigs: push,
  DeleteTaskPushNotificationConfig: push,
  GetExtendedAgentCard: () => ({}),
  "message/send": message,
  "tasks/send": message,
  "tasks/get": task,
};

/** Each agent calls the peer that its input names. */
async function five(settings: object = {}, stateDir = folder()) {
  const code = async (task: any) =>
    NAMES.includes(task.input.text) ? task.call(task.input.text, "nobody") : "reached";
  const members = Object.fromEntries(
    NAMES.map((name) => [name, { code, calls: CALLS[name], ...(settings as any)[name] }]),
  );
  const running = await team(members, { clients: { alice: { token: ALICE } } }, { stateDir });
  const token = (from: string, to: string, key = from) =>
    tokenSigner(from, privateKeyOf({ stateDir, variables: {} }, key), audienceOf("test", to))("alice");
  return { ...running, token, stateDir };
}

test("of every caller, callee and method, only the declared pairs get in", async () => {
  const { url, token } = await five();
  const got: Record<string, number[]> = {};
  const wanted: Record<string, number[]> = {};
  for (const callee of NAMES) {
    const callers: [string, object, number][] = [
      ["nobody", {}, 401],
      ["stranger", bearer("not-a-token"), 401],
      ["operator", bearer(await token(OPERATOR, callee)), 401],
      ["alice", bearer(ALICE), callee === "manager" ? 200 : 403],
    ];
    for (const caller of NAMES) {
      const isDeclared = CALLS[caller]?.includes(callee);
      callers.push([caller, bearer(await token(caller, callee)), isDeclared ? 200 : 401]);
    }
    for (const [caller, headers, status] of callers) {
      const answers = await Promise.all(
        Object.entries(METHODS).map(([method, params]) =>
          post(url(callee), { headers: { ...headers } }, envelope(method, params())),
        ),
      );
      const rest = await fetch(`${url(callee)}/rest/tasks`, { headers: { "a2a-version": "1.0", ...headers } });
      got[`${caller} to ${callee}`] = [...new Set([...answers, rest].map((answer) => answer.status))];
      wanted[`${caller} to ${callee}`] = [status];
    }
  }
  expect(got).toEqual(wanted);
});

test("a caller cannot name a peer outside its list", async () => {
  const { ask } = await five(Object.fromEntries(NAMES.map((name) => [name, { expose: true }])));
  for (const caller of NAMES) {
    for (const callee of NAMES) {
      const { text, error } = await ask(callee, { to: caller });
      expect(error?.code ?? text).toBe(CALLS[caller]?.includes(callee) ? "reached" : "peer_not_allowed");
    }
  }
});

test("a claimed name, another's key and a token made for another agent count for nothing", async () => {
  const { url, token } = await five();
  const claim = {
    message: userMessage("hi", { metadata: { issued_by: "worker" } }),
    metadata: { issued_by: "worker" },
  };
  expect((await rpc(url("critic"), "SendMessage", claim)).status).toBe(401);
  const statusWith = async (made: Promise<string>) =>
    (await post(url("critic"), { headers: bearer(await made) })).status;
  expect(await statusWith(token("writer", "critic"))).toBe(200);
  expect(await statusWith(token("writer", "archive"))).toBe(401);
  expect(await statusWith(token("writer", "critic", "manager"))).toBe(401);
});

test("a key is its owner's alone, and one that was rotated opens nothing", async () => {
  const dir = folder({
    "a.mjs": "",
    "team.yaml": teamFile(Object.fromEntries(NAMES.map((name) => [name, { run: "a.mjs" }]))),
  });
  const before = await five({}, join(dir, ".a2a-team"));
  const old = await before.token("manager", "worker");
  await before.stop();
  const path = join(before.stateDir, "keys", "manager.pem");
  const oldKey = readFileSync(path, "utf8");

  expect((await cli(dir, ["keys", "rotate", "manager"])).code).toBe(0);
  expect(readFileSync(path, "utf8")).not.toBe(oldKey);
  expect(statSync(path).mode & 0o777).toBe(0o600);
  const after = await five({}, before.stateDir);
  expect((await post(after.url("worker"), { headers: bearer(old) })).status).toBe(401);
  expect((await after.ask("worker")).text).toBe("reached");
});

test("A2A_TEAM_SECRET gives each agent the same key on every machine", () => {
  const key = (name: string, secret = "s".repeat(32)) =>
    privateKeyOf({ stateDir: folder(), variables: { A2A_TEAM_SECRET: secret } }, name);
  expect(key("a")).toBe(key("a"));
  expect(new Set([key("a"), key("b"), key("a", "t".repeat(32))]).size).toBe(3);
  expect(() => key("a", "short")).toThrow("shorter than 32");
});

test("a process is handed no other agent's secret, key or address", async () => {
  const agents = {
    lead: { run: "a.mjs", calls: ["worker"], env: ["LEAD_KEY"] },
    worker: { run: "a.mjs", calls: ["critic", "partner"], model: { name: "openai/x", key: "worker-model-key" } },
    critic: { run: "a.mjs", port: 17_777, env: ["CRITIC_KEY"] },
    partner: { url: "http://127.0.0.1:18888", auth: { token: "partner-token" } },
  };
  const dir = folder({ "a.mjs": "", "team.yaml": teamFile(agents, { clients: { alice: { token: ALICE } } }) });
  const loaded = await loadTeam(join(dir, "team.yaml"), {
    environment: { LEAD_KEY: "lead-own-key", CRITIC_KEY: "critic-own-key" },
  });
  const share = JSON.stringify(shareOf(loaded, "lead", configuredAddresses(loaded)));
  expect(share).toContain("lead-own-key");
  expect(share.match(/BEGIN PRIVATE KEY/g)).toHaveLength(1);
  for (const other of ["worker-model-key", "critic-own-key", "partner-token", ALICE, ":17777", ":18888"]) {
    expect(share).not.toContain(other);
  }
});
