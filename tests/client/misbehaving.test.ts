import { describe, expect, test } from "vitest";
import { freePorts } from "../support/teams.ts";
import { ask, chunk, type Heard, peer, said, server, status, task } from "./peers.ts";

type Behaviour = (heard: Heard, count: number) => unknown;

function every(ms: number, { response }: Heard, act: () => void): void {
  const timer = setInterval(act, ms);
  response.on("close", () => clearInterval(timer));
}

async function flood({ response }: Heard, text: string): Promise<void> {
  let failure: unknown;
  while (!response.destroyed && !failure) failure = await new Promise((resolve) => response.write(text, resolve));
}

const html = (code: number) => (heard: Heard) =>
  heard.response.writeHead(code, { "content-type": "text/html" }).end("<p>Oops");
const working = (heard: Heard) =>
  heard.result(heard.method === "GetTask" ? task("WORKING") : { task: task("WORKING") });
const MEGABYTE = "x".repeat(1e6);

test.for<[string, Behaviour]>([
  ["never answers", () => {}],
  ["trickles its body", (heard) => every(5, heard, () => heard.response.write(" "))],
  ["streams heartbeats for ever", (heard) => every(5, heard, () => heard.events().write(": alive\n\n"))],
  ["streams progress for ever", (heard) => every(5, heard, () => heard.events(status("WORKING", said("Soon"))))],
  ["works for ever", working],
  ["stays in a state that A2A does not have", (heard) => heard.result(task("PONDERING"))],
  [
    "ends every stream early",
    (heard) => (heard.method === "GetTask" ? working(heard) : heard.events(status("WORKING")).end()),
  ],
])("a peer that %s times out", async ([, behaviour]) => {
  const { url } = await peer(behaviour);
  await expect(ask(url, { timeoutMs: 150, retries: 1, dropsRepeats: true })).rejects.toMatchObject({
    code: "peer_timeout",
    message: "partner did not finish within 0.15 s, in any of 2 attempts.",
  });
});

test.for<[string, Behaviour, string, RegExp]>([
  ["serves a web page", html(200), "peer_not_a2a", /HTTP 200 with a web page/],
  ["is behind a broken proxy", html(502), "peer_error", /HTTP 502 with a web page/],
  ["answers with other JSON", (heard) => heard.json([1]), "peer_not_a2a", /no A2A result/],
  ["answers with an empty result", (heard) => heard.result({}), "peer_error", /neither a task/],
  ["has parts that are no list", (heard) => heard.result({ message: said("", { parts: "x" }) }), "peer_error", /parts/],
  [
    "has a file that is not base64",
    (heard) => heard.result({ message: said("", { parts: [{ raw: "%" }] }) }),
    "peer_error",
    /base64/,
  ],
  ["streams what is not JSON", (heard) => heard.events().write("data: {oops\n\n"), "peer_error", /no A2A result/],
  [
    "uses another request's id",
    (heard) => heard.json({ id: "other", result: task("COMPLETED") }),
    "peer_error",
    /another request/,
  ],
  [
    "speaks of another task",
    (heard) => heard.events(status("WORKING"), status("COMPLETED", said("Theirs"), "u")),
    "peer_error",
    /another task/,
  ],
  [
    "gives its task no id",
    (heard) => heard.result({ task: task("WORKING", undefined, { id: "" }) }),
    "peer_error",
    /no id/,
  ],
  [
    "loses the task",
    (heard, count) => (count === 1 ? working(heard) : heard.error(-32001, "Gone")),
    "peer_lost_task",
    /no longer knows/,
  ],
  ["reports an error at great length", (heard) => heard.error(-32603, MEGABYTE), "peer_error", /^.{500,600}$/],
  ["drops every connection", (heard) => heard.response.destroy(), "peer_unreachable", /ECONNRESET/],
  ["sends empty streams", (heard) => heard.events().end(), "peer_unreachable", /before it said anything/],
  ["redirects in a circle", (heard) => heard.json({}, 307, { location: "/" }), "peer_error", /redirects more than/],
  [
    "asks for an hour's pause",
    (heard) => heard.json({}, 429, { "retry-after": "3600" }),
    "rate_limited",
    /pause of 3600 s/,
  ],
  ["sends an endless body", (heard) => flood(heard, MEGABYTE), "peer_answer_too_large", /64 MB/],
  ["sends an endless line", (heard) => heard.events() && flood(heard, MEGABYTE), "peer_answer_too_large", /64 MB/],
  [
    "sends an endless answer",
    (heard) => heard.events() && flood(heard, `data: ${JSON.stringify({ result: chunk(MEGABYTE, true) })}\n\n`),
    "peer_answer_too_large",
    /64 MB/,
  ],
  [
    "nests its data without end",
    (heard) => heard.response.end(`{"result":{"parts":[{"data":${"[".repeat(50_000)}${"]".repeat(50_000)}}]}}`),
    "peer_error",
    /nests more than/,
  ],
])("a peer that %s is named, with the cause and without its address", async ([, behaviour, code, cause]) => {
  const { url } = await peer(behaviour);
  const error = await ask(url, { retries: 1 }).catch((thrown) => thrown);
  expect(error).toMatchObject({ code, message: expect.stringMatching(cause) });
  expect(error.message).toMatch(/^partner /);
  expect(error.message).not.toContain("127.0.0.1");
});

test("a peer that is down, or whose card never ends, is named", async () => {
  const down = ask(`http://127.0.0.1:${await freePorts(1)}`, { retries: 0 });
  await expect(down).rejects.toThrow("partner cannot be reached (ECONNREFUSED).");
  const { url } = await server((heard) => flood(heard, MEGABYTE));
  await expect(ask(url)).rejects.toThrow("partner sent more than 1 MB.");
});

describe("recovery", () => {
  test("a retry has the same message id, and waits as long as Retry-After says", async () => {
    const { url, calls } = await peer((heard, count) => {
      if (count === 1) heard.response.destroy();
      else if (count === 2) heard.json({}, 503, { "retry-after": "1" });
      else heard.result({ message: said("ok") });
    });
    expect((await ask(url, { dropsRepeats: true })).text).toBe("ok");
    expect(new Set(calls.map(({ body }) => body.params.message.messageId)).size).toBe(1);
    expect((calls[2]?.at ?? 0) - (calls[1]?.at ?? 0)).toBeGreaterThan(990);
  });

  const drop = (heard: Heard) => heard.events(chunk("one ")).write("data: {", () => heard.response.destroy());
  const resume = (heard: Heard) =>
    heard.events({ task: task("WORKING", "one two ") }, chunk("three", true), status("COMPLETED"));
  test.for<[string, Behaviour, Behaviour]>([
    ["a dropped stream", drop, resume],
    [
      "a drop, when the new stream skips a chunk",
      drop,
      (heard) => heard.events(chunk("three", true), status("COMPLETED")),
    ],
    ["a drop, when the peer cannot re-attach", drop, (heard) => heard.error(-32601, "No such method")],
  ])("after %s, the answer is whole and the message is not sent again", async ([, first, subscribe]) => {
    let subscribed = false;
    const { url, calls } = await peer((heard, count) => {
      if (count === 1) return first(heard, count);
      if (heard.method === "GetTask")
        return heard.result(subscribed ? task("COMPLETED", "one two three") : task("WORKING", "one "));
      subscribed = true;
      subscribe(heard, count);
    });
    expect((await ask(url)).text).toBe("one two three");
    expect(calls.filter(({ method }) => method.startsWith("Send"))).toHaveLength(1);
  });

  test("a silent stream stays open while its task works, and is given up once the task has ended", async () => {
    const { url, calls } = await peer((heard, count) => {
      if (count === 1) return heard.events(chunk("one "));
      const isOpen = !calls[0]?.response.destroyed;
      heard.result(count < 4 ? task("WORKING", "one ") : task(isOpen ? "COMPLETED" : "CANCELED", "one two"));
    });
    expect(await ask(url, { silenceMs: 100 })).toMatchObject({ state: "completed", text: "one two" });
    await expect.poll(() => calls[0]?.response.destroyed).toBe(true);
  });

  test("a slow peer is not sent the message again for being silent", async () => {
    const { url, calls } = await peer((heard, count) => {
      if (count === 1) setTimeout(() => heard.result({ message: said("ok") }), 900);
    });
    expect((await ask(url, { silenceMs: 300 })).text).toBe("ok");
    expect(calls).toHaveLength(1);
  });

  test("a peer whose card wrongly offers streams is polled, unless the edge insists", async () => {
    const behaviour: Behaviour = (heard) =>
      heard.method === "SendMessage" ? heard.result({ message: said("ok") }) : heard.error(-32004, "No streams");
    expect((await ask((await peer(behaviour)).url)).text).toBe("ok");
    const honest = await peer(behaviour, {});
    await expect(ask(honest.url, { delivery: "stream" })).rejects.toMatchObject({ code: "delivery_unsupported" });
  });
});
