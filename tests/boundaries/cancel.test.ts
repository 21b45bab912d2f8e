import { expect, test } from "vitest";
import type { Agent } from "../../src/index.ts";
import { modelServer } from "../support/model-server.ts";
import { rpc, team, userMessage } from "../support/teams.ts";

const forwardTo = (peer: string) => ({ calls: [peer], code: ((task) => task.call(peer, task.input)) as Agent });

/** The grandchild waits for a model that never answers. */
async function family(limits: object = {}) {
  const server = await modelServer(() => new Promise(() => {}));
  const state = { signal: undefined as AbortSignal | undefined };
  const grandchild: Agent = (task) => {
    state.signal = task.signal;
    return task.generate("think");
  };
  const members = { root: forwardTo("child"), child: forwardTo("grandchild"), grandchild };
  return { ...(await team(members, { model: server.model, limits })), server, state };
}

test("cancel at the root stops a grandchild and aborts its model call", async () => {
  const { url, server, state } = await family();
  const sent = await rpc(url(), "SendMessage", {
    message: userMessage("go"),
    configuration: { returnImmediately: true },
  });
  await expect.poll(() => server.requests.length).toBe(1);
  const { result } = await rpc(url(), "CancelTask", { id: sent.result.task.id });
  expect(result.status.state).toBe("TASK_STATE_CANCELED");
  await expect.poll(() => [state.signal?.aborted, server.aborted]).toEqual([true, 1]);
});

test("the deadline reaches a grandchild too, and names its setting", async () => {
  const { ask, server, state } = await family({ time: "2s" });
  expect((await ask("go")).error).toMatchObject({
    code: "budget_exceeded",
    hint: expect.stringContaining("limits.time"),
  });
  await expect.poll(() => [state.signal?.aborted ?? true, server.aborted]).toEqual([true, server.requests.length]);
});

test("two agents that call each other stop at the depth limit, even at concurrency 1", async () => {
  const { ask, timeline } = await team({
    ping: { ...forwardTo("pong"), concurrency: 1 },
    pong: { ...forwardTo("ping"), concurrency: 1 },
  });
  const { run, error } = await ask("go");
  expect(error).toMatchObject({ code: "budget_exceeded", hint: expect.stringContaining("limits.depth") });
  expect((await timeline(run)).filter(({ type }) => type === "call_started")).toHaveLength(5);
});
