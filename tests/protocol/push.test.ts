import { describe, expect, test } from "vitest";
import { openStore } from "../../src/store/open.ts";
import { noPostgres, uniqueName } from "../scale/backends.ts";
import { running } from "../support/cli.ts";
import { startPostgres } from "../support/services.ts";
import { folder, freePorts, rpc, team, teamFile, userMessage } from "../support/teams.ts";
import { EXTENSION, latch, obliging, oldRpc, type Receiver, receiver } from "./wire.ts";

const LOCAL = { allow_private: ["127.0.0.1"] };
const COMPLETED = "TASK_STATE_COMPLETED";

function send(url: string, text: string, webhook: object, headers = {}) {
  const configuration = { returnImmediately: true, taskPushNotificationConfig: webhook };
  return rpc(url, "SendMessage", { message: userMessage(text), configuration }, headers);
}

const stateIn = (body: any) => (body.statusUpdate ?? body.task ?? body).status?.state;
const reaches = (hook: Receiver, state: string) => expect.poll(() => hook.taken().map(stateIn)).toContain(state);
const progressIn = (bodies: any[]) =>
  bodies
    .flatMap((body) => body.statusUpdate?.metadata[EXTENSION].timeline ?? [])
    .flatMap(({ type, text }) => (type === "progress" ? [text] : []));

test("notifications come in order, with their credentials, through failures and a redirect", async () => {
  const failures = [503, 307, 200, 401];
  const hook = await receiver(() => failures.shift() ?? 200);
  const agents = await team({ agent: obliging }, LOCAL);
  await send(agents.url(), "stream", {
    url: hook.url,
    token: "t-1",
    authentication: { scheme: "Bearer", credentials: "c-1" },
  });
  await reaches(hook, COMPLETED);
  const bodies = hook.taken();
  expect([Object.keys(bodies[0]), stateIn(bodies.at(-1))]).toEqual([["task"], COMPLETED]);
  const artifacts = bodies.flatMap(({ artifactUpdate: update }) =>
    update ? [[update.artifact.parts[0].text, !!update.append]] : [],
  );
  expect(artifacts).toEqual([
    ["A note", false],
    ["one two", false],
  ]);
  for (const { path, headers } of hook.requests) {
    expect({ path, ...headers }).toMatchObject({
      path: "/hook",
      authorization: "Bearer c-1",
      "x-a2a-notification-token": "t-1",
    });
  }
  const ids = hook.requests.map(({ headers }) => String(headers["webhook-id"]));
  expect(ids).toEqual(ids.toSorted(new Intl.Collator("en", { numeric: true }).compare));
  expect([new Set(ids.slice(0, 3)).size, new Set(ids).size]).toEqual([1, bodies.length]);
});

test("a notification that is refused is skipped, and a webhook that hangs or is gone holds up nothing", async () => {
  const [picky, gone, hung] = await Promise.all([
    receiver((body) => (body.artifactUpdate ? 413 : 200)),
    receiver(() => 410),
    receiver(() => new Promise(() => {})),
  ]);
  const url = (await team({ agent: obliging }, LOCAL)).url();
  const taskId = (await rpc(url, "SendMessage", { message: userMessage("ask") })).result.task.id;
  for (const hook of [hung, gone, picky]) await rpc(url, "CreateTaskPushNotificationConfig", { taskId, url: hook.url });
  await expect.poll(() => gone.requests.length).toBe(1);
  await rpc(url, "SendMessage", { message: userMessage("Seoul", { taskId }) });
  await reaches(picky, COMPLETED);
  expect([picky.requests.filter(({ status }) => status === 413).length, gone.requests.length]).toEqual([1, 1]);
});

test("webhooks are their task's owner's, and one that is deleted or replaced hears no more", async () => {
  const [alice, bob] = ["a", "b"].map((letter) => ({ "x-api-key": letter.repeat(32) }));
  const clients = { alice: { token: "a".repeat(32) }, bob: { token: "b".repeat(32) } };
  const url = (await team({ agent: obliging }, { ...LOCAL, clients })).url();
  const [deleted, replaced, kept] = await Promise.all([receiver(), receiver(), receiver()]);
  const taskId = (await rpc(url, "SendMessage", { message: userMessage("ask") }, alice)).result.task.id;
  const config = (verb: string, params: object, who = alice) =>
    rpc(url, `${verb}TaskPushNotificationConfig${verb === "List" ? "s" : ""}`, { taskId, ...params }, who);
  const { id } = (await config("Create", { url: deleted.url })).result;
  expect((await config("Create", { url: deleted.url })).result.id).toBe(id);
  await config("Create", { id: "main", url: replaced.url });
  await Promise.all([deleted, replaced].map((hook) => reaches(hook, "TASK_STATE_INPUT_REQUIRED")));
  for (const verb of ["Create", "Get", "List", "Delete"]) {
    expect((await config(verb, { id, url: kept.url }, bob)).error.code).toBe(-32001);
  }
  await config("Create", { id: "main", url: kept.url });
  expect([(await config("Delete", { id })).result, (await config("Delete", { id })).result]).toEqual([{}, {}]);
  expect((await config("Get", { id })).error.code).toBe(-32001);
  expect((await config("List", {})).result.configs).toEqual([{ id: "main", taskId, url: kept.url }]);
  await rpc(url, "SendMessage", { message: userMessage("Seoul", { taskId }) }, alice);
  await reaches(kept, COMPLETED);
  expect([deleted.requests.length, replaced.requests.length]).toEqual([1, 1]);
  for (let n = 1; n < 10; n++) expect((await config("Create", { id: `n${n}`, url: kept.url })).error).toBeUndefined();
  expect((await config("Create", { id: "n10", url: kept.url })).error.message).toMatch(/may have 10/);
});

test("a message with a private or malformed webhook starts no task", async () => {
  const hook = await receiver();
  const url = (await team({ agent: obliging })).url();
  const causes: [object, RegExp][] = [
    [{ url: hook.url }, /private network/],
    [{ url: hook.url.replace("127.0.0.1", "localhost") }, /private network/],
    [{ url: hook.url.replace("http", "ftp") }, /http or https/],
    [{ url: hook.url.replace("//", "//me:secret@") }, /may not hold credentials/],
    [{ url: hook.url, token: "a\r\nb: c" }, /printable/],
  ];
  for (const [webhook, cause] of causes) {
    expect((await send(url, "Hi", webhook)).error).toMatchObject({
      code: -32602,
      message: expect.stringMatching(cause),
    });
  }
  expect([(await rpc(url, "ListTasks", {})).result.totalSize, hook.requests]).toEqual([0, []]);
});

test("a webhook that an old version set gets whole tasks in that version", async () => {
  const [v03, v01] = await Promise.all([receiver(), receiver()]);
  const url = (await team({ agent: obliging }, LOCAL)).url();
  const message = { messageId: "m", role: "user", parts: [{ kind: "text", text: "Hi" }] };
  const pushNotificationConfig = { id: "p", url: v03.url, authentication: { schemes: ["Basic"], credentials: "abc" } };
  const { id } = (await oldRpc(url, "message/send", { message, configuration: { pushNotificationConfig } })).result;
  await reaches(v03, "completed");
  expect(v03.requests.at(-1)).toMatchObject({
    headers: { authorization: "Basic abc" },
    body: { kind: "task", id, artifacts: [{ parts: [{ text: "Echo: Hi" }] }] },
  });
  expect((await oldRpc(url, "tasks/pushNotificationConfig/list", { id })).result).toEqual([
    { taskId: id, pushNotificationConfig },
  ]);
  expect(
    (await oldRpc(url, "tasks/pushNotificationConfig/delete", { id, pushNotificationConfigId: "p" })).result,
  ).toBeNull();

  const say = (text: string) =>
    oldRpc(url, "tasks/send", { id: "mine", message: { role: "user", parts: [{ type: "text", text }] } });
  await say("ask");
  const config = { id: "mine", pushNotificationConfig: { url: v01.url } };
  expect((await oldRpc(url, "tasks/pushNotification/set", config)).result).toEqual(config);
  expect((await oldRpc(url, "tasks/pushNotification/get", { id: "mine" })).result).toEqual(config);
  await say("Seoul");
  await reaches(v01, "completed");
  expect(v01.taken().map((task) => `${task.id} ${task.status.state}`)).toEqual([
    "mine input-required",
    "mine working",
    "mine completed",
  ]);
});

test("a webhook and its undelivered notifications go with their task", async () => {
  const hook = await receiver(() => 503);
  const stateDir = folder();
  const [finished, finish] = latch();
  const agents = await team({ agent: () => finished }, { ...LOCAL, keep: { age: "100ms" }, lease: "1s" }, { stateDir });
  await send(agents.url(), "Hi", { url: hook.url });
  const store = await openStore({ team: "test", name: "agent", stateDir, store: undefined });
  const stored = async () =>
    (await Promise.all(["push-subscriptions", "push-deliveries"].map((space) => store.records.list(space)))).flat();
  expect(await stored()).toHaveLength(2);
  finish();
  await expect.poll(stored).toEqual([]);
  await store.close();
});

describe.for(["SQLite", "Postgres"])("on %s", (backend) => {
  test.skipIf(backend === "Postgres" && noPostgres)(
    "a delivery outlives its process, and only one replica sends it",
    async ({ onTestFinished }) => {
      const postgres = backend === "Postgres" ? await startPostgres() : undefined;
      onTestFinished(() => postgres?.close());
      const port = await freePorts(3);
      const dir = folder({
        "agent.mjs": `export default async (task) => {
        for (const n of "12345") await task.step(n, async () => n).then(() => task.progress(n));
        await task.ask("Go on?");
        return "Done";
      };`,
        "team.yaml": teamFile(
          { agent: { run: "./agent.mjs" } },
          { ...LOCAL, name: uniqueName(), store: postgres?.url, lease: "4s" },
        ),
      });
      const serve = (offset: number) => running(dir, ["serve", "agent", "--port", String(port + offset)]);
      const hook = await receiver((body) => (progressIn([body]).includes("3") ? 503 : 200));
      const first = await serve(0);
      const message = userMessage("Hi");
      const configuration = { taskPushNotificationConfig: { url: hook.url } };
      const taskId = (await rpc(`http://127.0.0.1:${port}`, "SendMessage", { message, configuration })).result.task.id;
      await expect.poll(() => hook.requests.at(-1)?.status).toBe(503);
      first.child.kill("SIGKILL");
      await first.finished;

      await Promise.all([serve(1), serve(2)]);
      hook.status = () => 200;
      await reaches(hook, "TASK_STATE_INPUT_REQUIRED");
      await rpc(`http://127.0.0.1:${port + 2}`, "SendMessage", { message: userMessage("yes", { taskId }) });
      await reaches(hook, COMPLETED);
      expect(progressIn(hook.taken())).toEqual([..."12345"]);
      expect(hook.taken().filter((body) => body.task || body.artifactUpdate)).toHaveLength(2);
    },
  );
});
