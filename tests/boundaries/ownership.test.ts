import { expect, test } from "vitest";
import { rpc, team, userMessage } from "../support/teams.ts";
import { bearer } from "./http.ts";

const clients = { alice: { token: "alice-token-0123456789" }, bob: { token: "bob-token-0123456789" } };
const as = (name: "alice" | "bob") => bearer(clients[name].token);

const office = () =>
  team(
    {
      lead: {
        calls: ["worker"],
        code: async (task) => `lead saw ${task.history.length}; ${(await task.call("worker", task.input)).text}`,
      },
      worker: async (task) => {
        if (task.input.text === "wait") await task.ask("Go on?");
        return `worker saw [${task.history.map((turn) => turn.input.text)}] for ${task.person}`;
      },
    },
    { clients, allow_private: ["127.0.0.1"] },
  );

test("to a second client, the first one's task does not exist", async () => {
  const { ask, url } = await office();
  const { run, conversation } = await ask("wait", { as: "alice" });
  const push = { taskId: run, id: "hook", url: url() };
  const attempts: [string, object][] = [
    ["GetTask", { id: run }],
    ["CancelTask", { id: run }],
    ["SubscribeToTask", { id: run }],
    ["SendMessage", { message: userMessage("yes", { taskId: run, contextId: conversation }) }],
    ["SendMessage", { message: userMessage("again", { metadata: { "urn:a2a-team:v1": { retryOf: run } } }) }],
    ["CreateTaskPushNotificationConfig", push],
    ["GetTaskPushNotificationConfig", push],
    ["ListTaskPushNotificationConfigs", push],
    ["DeleteTaskPushNotificationConfig", push],
  ];
  for (const [method, params] of attempts) {
    expect((await rpc(url(), method, params, as("bob"))).error?.code, method).toBe(-32001);
  }
  for (const params of [{}, { contextId: conversation }]) {
    expect((await rpc(url(), "ListTasks", params, as("bob"))).result).toMatchObject({ tasks: [], totalSize: 0 });
  }
  expect((await ask("yes", { as: "alice", continue: run })).state).toBe("completed");
});

test("another's context id, message id or name reveals nothing, one hop down as well", async () => {
  const { url } = await office();
  const send = async (who: "alice" | "bob", text: string, rest: object = {}) => {
    const message = userMessage(text, { contextId: "shared", ...rest });
    return (await rpc(url(), "SendMessage", { message }, as(who))).result.task.artifacts[0].parts[0].text;
  };
  await send("alice", "my salary", { messageId: "first" });
  const claims = { person: "alice", "urn:a2a-team:v1": { person: "alice" } };
  expect(await send("bob", "hello", { messageId: "first", metadata: claims })).toBe(
    "lead saw 0; worker saw [] for bob",
  );
  expect(await send("alice", "and?")).toBe("lead saw 1; worker saw [my salary] for alice");
});
