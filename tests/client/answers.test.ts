import { describe, expect, test } from "vitest";
import type { Agent } from "../../src/index.ts";
import { team } from "../support/teams.ts";
import { ask, chunk, type Heard, peer, said, server, status, task } from "./peers.ts";

const relay: Agent = (own) => own.call("partner", own.input, { stream: true });
const relayTo = (url: string, edge: object = {}) =>
  team({ lead: { code: relay, calls: [{ agent: "partner", ...edge }] }, partner: { url } });
const completed = (message: object) => ({ status: { state: "TASK_STATE_COMPLETED", message } });

describe("every shape of answer", () => {
  const chunks = [{ artifactId: "a", parts: [{ text: "forty" }, { text: "-two" }] }];
  test.for<[string, object]>([
    ["a message", { message: said("forty-two") }],
    ["a task with an artifact", { task: task("COMPLETED", "forty-two") }],
    ["a task with no wrapper", task("COMPLETED", "forty-two")],
    ["stored chunks", { task: task("COMPLETED", undefined, { artifacts: chunks }) }],
    ["only a status message", { task: task("COMPLETED", undefined, completed(said("forty-two"))) }],
    ["only a history", { task: task("COMPLETED", undefined, { history: [said("forty-two")] }) }],
    ["an artifact and a closing remark", { task: task("COMPLETED", "forty-two", completed(said("Done."))) }],
    [
      "reasoning first",
      { message: said("", { parts: [{ text: "Hm.", metadata: { adk_thought: true } }, { text: "forty-two" }] }) },
    ],
    ["nulls", { message: said("", { parts: [{ text: "forty-two", raw: null, data: null }], taskId: null }) }],
  ])("%s", async ([, result]) => {
    const { url } = await peer((heard) => heard.result(result), {});
    expect(await ask(url)).toMatchObject({ state: "completed", text: "forty-two", data: null });
  });

  test.for<[string, object[]]>([
    [
      "deltas, snapshots and a last status that repeats them",
      [
        chunk("for"),
        chunk("ty", true),
        { task: task("WORKING", "forty") },
        chunk("-t", true),
        chunk("forty-two"),
        status("COMPLETED", said("forty-two")),
      ],
    ],
    ["the whole text again in each event", [chunk("for"), chunk("forty"), chunk("forty-two"), status("COMPLETED")]],
    [
      "a message amid the updates",
      [status("WORKING"), { message: said("Wait") }, chunk("forty-two"), status("COMPLETED")],
    ],
    ["a message after them", [status("WORKING"), { message: said("forty-two") }]],
    ["an answer that only the stored task has", [status("WORKING"), status("COMPLETED")]],
  ])("a stream of %s gives the answer once", async ([, events]) => {
    const { url } = await peer((heard) =>
      heard.method === "GetTask" ? heard.result(task("COMPLETED", "forty-two")) : heard.events(...events).end(),
    );
    expect(await (await relayTo(url)).ask("hi")).toMatchObject({ state: "completed", text: "forty-two" });
  });

  test.for(["\n", "\r\n", "\r"])("a 0.3 REST stream with the line end %j, cut anywhere, and left open", async (end) => {
    const artifact = { artifactId: "a", parts: [{ text: "서울" }] };
    const events = [
      { task: task("WORKING") },
      { artifactUpdate: { taskId: "t", artifact } },
      status("CANCELLED", { messageId: "m", role: "ROLE_AGENT", content: [{ text: "Stopped" }] }),
    ];
    const frames = events.map((event) => `id: 1\n${JSON.stringify(event, null, 1).replace(/^/gm, "data:")}\n\n`);
    const text = `\uFEFF${frames.join(": comment\nretry: 5\n\nevent: ping\ndata: alive\n\ndata\n\n")}`;
    const { url, heard } = await server(async (one, self) => {
      const old = { name: "old", url: self.url, preferredTransport: "HTTP+JSON", capabilities: { streaming: true } };
      if (one.verb === "GET") return one.json(old);
      for (const byte of Buffer.from(text.replaceAll("\n", end))) {
        await new Promise((resolve) => one.events().write(Buffer.from([byte]), () => setImmediate(resolve)));
      }
    });
    expect(await ask(url)).toMatchObject({ state: "canceled", text: "서울", error: { message: "Stopped" } });
    expect(heard.at(-1)).toMatchObject({
      path: "/v1/message:stream",
      body: { message: { content: [{ text: "hello" }] } },
    });
  });
});

describe("delegation", () => {
  const question = () => ({
    status: { state: "TASK_STATE_INPUT_REQUIRED", message: said("More?", { messageId: "q" }) },
  });

  test("an answer goes back with both ids, and a question under the same id gets a new one", async () => {
    const { url, calls } = await peer((heard, count) =>
      heard.result({ task: count < 3 ? task("", undefined, question()) : task("COMPLETED", "done") }),
    );
    const running = await relayTo(url, { delivery: "wait" });
    const { run } = await running.ask("start");
    expect((await running.ask("one", { continue: run })).question?.text).toBe("More?");
    expect((await running.ask("two", { continue: run })).text).toBe("done");
    expect(calls.slice(1).map(({ body }) => body.params.message)).toMatchObject([
      { taskId: "t", contextId: "c", parts: [{ text: "one" }] },
      { taskId: "t", contextId: "c", parts: [{ text: "two" }] },
    ]);
  });

  test("each job is a new task, in the conversation that the peer named", async () => {
    const { url, calls } = await peer((heard, count) => {
      if ((heard.body.params.message.contextId ?? "c") !== "c") return heard.error(-32602, "Unknown contextId");
      heard.result({ task: task("COMPLETED", `job ${count}`, { id: `t${count}` }) });
    });
    const running = await relayTo(url);
    const { run } = await running.ask("first");
    expect((await running.ask("second", { continue: run })).text).toBe("job 3");
    const messages = calls.map(({ body }) => body.params.message);
    expect(messages.map(({ taskId }) => taskId)).toEqual([undefined, undefined, undefined]);
    expect(messages.slice(1).map(({ contextId }) => contextId)).toEqual([undefined, "c"]);
  });

  test.for(["FAILED", "REJECTED", "CANCELED", "AUTH_REQUIRED"])("%s is an error, never an answer", async (state) => {
    const { url } = await peer((heard) => heard.events(chunk("half"), status(state, said("No stock"))).end());
    const seen: string[] = [];
    const code: Agent = async (own) => void seen.push((await own.call("partner", "hi")).text);
    const { error } = await (await team({ lead: { code, calls: ["partner"] }, partner: { url } })).ask("hi");
    expect(error).toMatchObject({
      code: `peer_${state.toLowerCase()}`,
      message: expect.stringMatching(/partner.*No stock/),
    });
    expect(seen).toEqual([]);
  });

  test.for(["stream", "poll"])(
    "by %s, a file keeps its name, type and bytes, and a URL is not fetched",
    async (delivery) => {
      const files = await server((heard) => heard.json({}));
      const parts = [
        { text: "Here" },
        { raw: "AP/7", filename: "표.bin", mediaType: "application/x-test" },
        { url: files.url, filename: "far.pdf", mediaType: "application/pdf" },
      ];
      const artifact = { artifactId: "a", parts };
      const { url } = await peer((heard: Heard) => {
        if (heard.method === "SendMessage") heard.result({ task: task("WORKING") });
        else if (heard.method === "GetTask") heard.result(task("COMPLETED", undefined, { artifacts: [artifact] }));
        else heard.events({ artifactUpdate: { taskId: "t", artifact } }, status("COMPLETED")).end();
      });
      const running = await relayTo(url, { delivery });
      const { run, text } = await running.ask("hi");
      expect(text).toBe("Here");
      expect(await running.files(run)).toEqual([
        { name: "표.bin", mediaType: "application/x-test", bytes: Buffer.from([0, 255, 251]) },
        { name: "far.pdf", mediaType: "application/pdf", url: files.url },
      ]);
      expect(files.heard).toEqual([]);
    },
  );

  test("a foreign peer gets the trace and nothing else of the run, and its claims count for nothing", async () => {
    const usage = { modelCalls: 0, inputTokens: 0, outputTokens: 0, costUsd: 0, complete: true };
    const metadata = { "urn:a2a-team:v1": { agent: "x", usage, review: "passed", timeline: [{ type: "warning" }] } };
    const { url, calls } = await peer((heard) => heard.result({ task: task("COMPLETED", "ok", { metadata }) }));
    const result = await (await relayTo(url)).ask("hi");
    expect(result).toMatchObject({ text: "ok", review: "none", warnings: [], usage: { complete: false } });
    expect(calls[0]?.headers.traceparent).toMatch(new RegExp(`^00-${result.run.replaceAll("-", "")}-\\w{16}-01$`));
    expect(calls[0]?.body.params.message.metadata).toBeUndefined();
  });
});
