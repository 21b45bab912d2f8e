import { describe, expect, onTestFinished, test, vi } from "vitest";
import type { Agent } from "../../src/index.ts";
import { openStore } from "../../src/store/open.ts";
import { scriptedModel } from "../../src/testing.ts";
import { folder, rpc, team, userMessage } from "../support/teams.ts";
import { ask, peer, server, task } from "./peers.ts";

const LOOPBACK = { allow_private: ["127.0.0.1"] };
const forwardTo =
  (name: string): Agent =>
  (own) =>
    own.call(name, own.input);

function gate(): { opened: Promise<void>; open(): void } {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { opened, open };
}

const thinker: Agent = async (own) => {
  own.progress("thinking");
  const { text } = await own.generate("first");
  const city = await own.ask("Which city?");
  return `${text} ${city.text} ${(await own.generate("second")).text}`;
};

describe.for(["stream", "wait", "poll", "push"])("by %s, between members", (delivery) => {
  const chain = (leaf: Agent, settings: object = {}, options: object = {}) =>
    team(
      {
        lead: { code: forwardTo("middle"), calls: [{ agent: "middle", delivery }] },
        middle: { code: forwardTo("leaf"), calls: [{ agent: "leaf", delivery }] },
        leaf,
      },
      { ...LOOPBACK, ...settings },
      options,
    );

  test("budget requests, a question and the timeline cross two hops", async () => {
    const running = await chain(thinker, {}, { model: { leaf: scriptedModel(["to", "now"]) } });
    const asked = await running.ask("go");
    expect(asked.question?.text).toBe("Which city?");
    const result = await running.ask("Busan", { continue: asked.run });
    expect(result).toMatchObject({ text: "to Busan now", warnings: [], usage: { modelCalls: 2, complete: true } });
    const progress = (await running.timeline(result.run)).filter(({ type }) => type === "progress");
    expect(progress).toMatchObject([{ agent: "leaf", text: "thinking" }]);
  });

  test("a cancel reaches a grandchild that ignores it", async () => {
    const started = gate();
    let signal: AbortSignal | undefined;
    const running = await chain((own) => {
      signal = own.signal;
      started.open();
      return new Promise(() => {});
    });
    const params = { message: userMessage("go"), configuration: { returnImmediately: true } };
    const { id } = (await rpc(running.url(), "SendMessage", params)).result.task;
    await started.opened;
    expect((await rpc(running.url(), "CancelTask", { id })).result.status.state).toBe("TASK_STATE_CANCELED");
    await expect.poll(() => signal?.aborted).toBe(true);
  });
});

test("a peer that will not push to a private address is polled, with a warning", async () => {
  const { url } = await peer(
    (heard, count) => {
      const data = [{ metadata: { code: "address_not_allowed" } }];
      if (count === 1) heard.json({ error: { code: -32602, message: "Private", data } });
      else heard.result({ task: task("COMPLETED", "ok") });
    },
    { pushNotifications: true },
  );
  const running = await team({
    lead: { code: forwardTo("partner"), calls: [{ agent: "partner", delivery: "push" }] },
    partner: { url },
  });
  expect(await running.ask("go")).toMatchObject({ text: "ok", warnings: [expect.stringContaining("polled instead")] });
});

test("a task that waits for a push parks, and only a notification with its token wakes it", async () => {
  let state = "WORKING";
  const { url, calls } = await peer((heard) => heard.result(task(state, "ok")), { pushNotifications: true });
  const stateDir = folder();
  const lead = {
    code: forwardTo("partner"),
    calls: [{ agent: "partner", delivery: "push", timeout: 0 }],
    park_after: "1h",
  };
  const running = await team({ lead, partner: { url } }, { limits: { time: 0 } }, { stateDir });
  const params = { message: userMessage("go"), configuration: { returnImmediately: true } };
  const { id } = (await rpc(running.url(), "SendMessage", params)).result.task;
  await expect.poll(() => calls.length).toBeGreaterThan(0);

  // Hours pass. The task then parks for longer than this test lasts.
  const store = await openStore({ team: "test", name: "lead", stateDir });
  onTestFinished(() => store.close().finally(() => vi.useRealTimers()));
  vi.useFakeTimers({ toFake: ["Date"], shouldAdvanceTime: true });
  await expect.poll(async () => (await store.events(id)).map(({ type }) => type)).toContain("child_attached");
  vi.setSystemTime(Date.now() + 2 * 3_600_000);
  await vi.waitUntil(async () => (await store.get(id))?.holder === null, 60_000);

  const webhook = calls[0]?.body.params.configuration.taskPushNotificationConfig;
  const notify = async (address: string, token: string) =>
    (await fetch(address, { method: "POST", headers: { "x-a2a-notification-token": token }, body: "{}" })).status;
  state = "COMPLETED";
  expect(await notify(webhook.url, "guess")).toBe(401);
  expect(await notify(`${webhook.url}0`, webhook.token)).toBe(401);
  expect((await store.get(id))?.dueAt).toBeGreaterThan(Date.now() + 60_000);
  expect(await notify(webhook.url, webhook.token)).toBe(204);
  await expect.poll(async () => (await store.get(id))?.state).toBe("completed");
  expect(calls.filter(({ method }) => method === "SendMessage")).toHaveLength(1);
});

test("a call that cannot reach its peer shows as failed", async () => {
  const { url } = await server((heard) => heard.json({}, 404));
  const running = await team({ lead: { code: forwardTo("partner"), calls: ["partner"] }, partner: { url } });
  const { run, error } = await running.ask("go");
  expect(error?.code).toBe("card_not_found");
  expect(await running.timeline(run)).toContainEqual(expect.objectContaining({ type: "call_ended", state: "failed" }));
});

test("a timeout runs on while the task is parked, and the peer's task is then canceled", async () => {
  const { url, calls } = await peer((heard) => heard.result(task("WORKING")), {});
  let attempts = 0;
  const code: Agent = (own) => {
    attempts += 1;
    return own.call("partner", "go");
  };
  const running = await team({
    lead: { code, calls: [{ agent: "partner", delivery: "poll", timeout: "2500ms", retries: 0 }], park_after: "100ms" },
    partner: { url },
  });
  expect((await running.ask("go")).error).toMatchObject({ code: "peer_timeout" });
  expect(attempts).toBeGreaterThan(1);
  expect(calls.at(-1)).toMatchObject({ method: "CancelTask", body: { params: { id: "t" } } });
});

test.for(["stream", "wait"] as const)(
  "by %s, a call outlives a replica that freezes after taking it",
  async (delivery) => {
    let runs = 0;
    const running = await team({
      worker: async () => {
        runs += 1;
        return "ok";
      },
    });
    const balancer = await server(async (heard, self) => {
      const answer = await fetch(running.url(), {
        method: "POST",
        body: JSON.stringify(heard.body),
        headers: { "content-type": "application/json" },
      });
      const text = await answer.text();
      if (self.heard.length > 1)
        heard.response.writeHead(200, { "content-type": answer.headers.get("content-type") ?? "" }).end(text);
      else if (delivery === "stream")
        heard.events().write(`${text.split("\n\n").find((event) => event.includes("data:"))}\n\n`);
    });
    expect((await ask(balancer.url, { member: true, delivery, silenceMs: 500 })).text).toBe("ok");
    expect(runs).toBe(1);
  },
);

test("another team's agent reports its progress and spending, and stays within this run's budget", async () => {
  const far = await team({ far: thinker }, {}, { model: scriptedModel(["to"]) });
  const near = await team(
    { lead: { code: forwardTo("partner"), calls: ["partner"] }, partner: { url: far.url() } },
    { limits: { model_calls: 1 } },
  );
  const { run } = await near.ask("go");
  expect(await near.ask("Busan", { continue: run })).toMatchObject({
    error: { code: "budget_exceeded" },
    usage: { modelCalls: 1, complete: false },
  });
  expect(await near.timeline(run)).toContainEqual(expect.objectContaining({ agent: "far", text: "thinking" }));
});
