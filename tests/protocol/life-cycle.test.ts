import { expect, onTestFinished, test, vi } from "vitest";
import type { Agent } from "../../src/index.ts";
import { eventStream, HEARTBEAT_MS } from "../../src/server/a2a/event-stream.ts";
import { folder, rpc, team, userMessage } from "../support/teams.ts";
import { all, call, eventsOf, latch, post } from "./wire.ts";

const stream = (url: string, signal?: AbortSignal) =>
  post(url, call("SendStreamingMessage", { message: userMessage("Go") }), {}, signal);
const stateAt = async (url: string, id: string) => (await rpc(url, "GetTask", { id })).result.status.state;
const begin = async (url: string, text = "Go") =>
  (await rpc(url, "SendMessage", { message: userMessage(text), configuration: { returnImmediately: true } })).result
    .task.id;

/** The answer, as a client that appends only when told to puts it together. */
function answerIn(events: any[]): string {
  let text = "";
  for (const { task, artifactUpdate: update } of events) {
    if (task) text = task.artifacts[0]?.parts[0].text ?? "";
    if (update) text = (update.append ? text : "") + update.artifact.parts[0].text;
  }
  return text;
}

test("a task finishes after its client has gone, and a new stream starts from a snapshot and misses nothing", async () => {
  const [[left, leave], [returned, comeBack]] = [latch(), latch()];
  const agent: Agent = async (task) => {
    task.write("before ");
    await left;
    task.write("between ");
    await returned;
    task.write("after");
  };
  const url = (await team({ agent })).url();
  const connection = new AbortController();
  const { id } = (await eventsOf(await stream(url, connection.signal)).next()).value.task;
  connection.abort();
  leave();
  await expect
    .poll(async () => answerIn([{ task: (await rpc(url, "GetTask", { id })).result }]))
    .toBe("before between ");
  const again = eventsOf(await post(url, call("SubscribeToTask", { id })));
  const snapshot = (await again.next()).value;
  comeBack();
  expect([answerIn([snapshot]), answerIn([snapshot, ...(await all(again))])]).toEqual([
    "before between ",
    "before between after",
  ]);
  expect(await stateAt(url, id)).toBe("TASK_STATE_COMPLETED");
});

test("tasks that were in flight at a restart resume under their ids", async () => {
  const stateDir = folder();
  const before = await team({ agent: { code: () => new Promise(() => {}), concurrency: 1 } }, {}, { stateDir });
  const ids = [await begin(before.url()), await begin(before.url())];
  await before.stop();
  const url = (await team({ agent: async () => "Done" }, {}, { stateDir })).url();
  for (const id of ids) await expect.poll(() => stateAt(url, id)).toBe("TASK_STATE_COMPLETED");
});

test.for(["ignores it", "waits for input"])("cancel ends a task whose agent %s, and its child", async (manner) => {
  const [called, onCall] = latch();
  const child: Agent = (task) => {
    onCall();
    return manner === "ignores it" ? new Promise(() => {}) : task.ask("Which?");
  };
  const parent: Agent = (task) => task.call("child", "Go").catch(() => new Promise<never>(() => {}));
  const agents = await team({ parent: { code: parent, calls: ["child"] }, child });
  const id = await begin(agents.url());
  await called;
  if (manner === "waits for input")
    await expect.poll(() => stateAt(agents.url(), id)).toBe("TASK_STATE_INPUT_REQUIRED");
  expect((await rpc(agents.url(), "CancelTask", { id })).result.status.state).toBe("TASK_STATE_CANCELED");
  const childEnd = async () =>
    (await agents.timeline(id)).find(({ type, agent }) => type === "task_ended" && agent === "child");
  await expect.poll(childEnd).toMatchObject({ state: "canceled" });
});

test("when cancel races with completion, the first end stays", async () => {
  const releases = new Map<string, () => void>();
  const url = (
    await team({ agent: (task) => new Promise((resolve) => releases.set(task.id, () => resolve("Done"))) })
  ).url();
  const ends = new Set<string>();
  for (let lagMs = 0; lagMs < 12; lagMs++) {
    const events = eventsOf(await stream(url));
    const { id } = (await events.next()).value.task;
    await expect.poll(() => releases.has(id), { interval: 2 }).toBe(true);
    const release = releases.get(id)!;
    // The first and the last round fix the winner, so that both ends are seen on any machine.
    if (lagMs < 11) setTimeout(release, lagMs);
    if (lagMs === 0) await expect.poll(() => stateAt(url, id)).toBe("TASK_STATE_COMPLETED");
    const { result, error } = await rpc(url, "CancelTask", { id });
    release();
    const told = error?.code === -32002 ? "TASK_STATE_COMPLETED" : result.status.state;
    expect([(await all(events)).at(-1).statusUpdate.status.state, await stateAt(url, id)]).toEqual([told, told]);
    ends.add(told);
  }
  expect(ends.size).toBe(2);
});

test("a task does not wait for a reader that has stopped, who then gets every byte", async () => {
  const chunk = "x".repeat(100_000);
  const [written, onWritten] = latch();
  const agent: Agent = async (task) => {
    for (let n = 0; n < 150; n++) await task.step(`${n}`, async () => task.write(chunk) ?? null);
    onWritten();
  };
  const unread = await stream((await team({ agent })).url());
  await written;
  expect(answerIn(await all(eventsOf(unread))).length).toBe(150 * chunk.length);
});

test("a stream is pulled no further than its reader, and a silence gets heartbeats that do not pile up", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const [resumed, resume] = latch();
  let pulled = 0;
  async function* updates(): AsyncGenerator<unknown[], void, void> {
    await resumed;
    for (;;) yield [++pulled];
  }
  const reader = eventStream(
    updates(),
    (update) => update,
    () => {},
  ).body!.getReader();
  const read = async () => Buffer.from((await reader.read()).value).toString();
  await vi.advanceTimersByTimeAsync(HEARTBEAT_MS * 100);
  resume();
  expect([await read(), await read()]).toEqual([": heartbeat\n\n", "data: 1\n\n"]);
  await vi.advanceTimersByTimeAsync(HEARTBEAT_MS * 100);
  expect(pulled).toBe(2);
  await reader.cancel();
  expect(vi.getTimerCount()).toBe(0);
});
