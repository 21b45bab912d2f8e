import { expect, test } from "vitest";
import { guardedFetch } from "../../src/access/outbound.ts";
import { rpc, team, userMessage } from "../support/teams.ts";
import { envelope, post, serve } from "./http.ts";

const nested = (depth: number): unknown => JSON.parse("[".repeat(depth) + "]".repeat(depth));

test("a request past a limit is refused before anything runs, and real sizes pass", async () => {
  let ran = 0;
  const { url } = await team({ a: async (task) => `${++ran}: ${task.input.files?.[0]?.bytes?.length}` });
  const send = (parts: object[], headers = {}) =>
    post(url(), { headers }, envelope("SendMessage", { message: userMessage("", { parts }) }));
  const errorOf = async (sent: ReturnType<typeof post>) => JSON.parse((await sent).text).error;

  expect((await post(url(), { headers: { "content-length": "64000001" } }, "{")).status).toBe(413);
  const unstated = await fetch(url(), {
    method: "POST",
    body: new Blob(["x".repeat(64_000_001)]).stream(),
    duplex: "half",
    headers: { "content-type": "application/json" },
  } as RequestInit);
  expect(unstated.status).toBe(413);
  expect(await errorOf(send([{ data: nested(101) }]))).toMatchObject({
    code: -32602,
    message: expect.stringContaining("nested"),
  });
  expect(await errorOf(send([{ data: Array(2_000_001).fill(0) }]))).toMatchObject({
    code: -32602,
    message: expect.stringContaining("values"),
  });
  expect(await errorOf(send(Array(5001).fill({ text: "x" })))).toMatchObject({
    code: -32602,
    message: expect.stringContaining("parts"),
  });
  expect(ran).toBe(0);

  const brackets = `${"[".repeat(200)}\\"${"{".repeat(200)}\\`;
  expect((await send([{ text: brackets }, { data: nested(90) }], { "transfer-encoding": "chunked" })).text).toContain(
    "1: ",
  );
  const raw = Buffer.alloc(25_000_000).toString("base64");
  expect((await send([{ raw, filename: "big.bin" }])).text.includes("2: 25000000")).toBe(true);
});

test("a full queue refuses new tasks, still knows its own, and takes more once it drains", async () => {
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  let started = 0;
  const code = () => {
    started += 1;
    return released;
  };
  const { url } = await team({ a: { code, concurrency: 1, max_queued: 3 } });
  const send = (messageId: string) =>
    rpc(url(), "SendMessage", { message: userMessage("x", { messageId }), configuration: { returnImmediately: true } });
  await send("running");
  await expect.poll(() => started).toBe(1);
  const statuses = [];
  for (const id of ["1", "2", "3", "4"]) statuses.push((await send(id)).status);
  expect(statuses).toEqual([200, 200, 200, 429]);
  expect((await send("4")).error.data[0].metadata.hint).toContain("agents.a.max_queued");
  expect((await send("2")).status).toBe(200);
  release();
  await expect.poll(async () => (await send("4")).status).toBe(200);
});

test("a private address is reached only when allowed, by whatever spelling or redirect", async () => {
  let reached = 0;
  const target = await serve((_request, response) => void response.end(String(++reached)));
  const { port } = new URL(target);
  for (const host of ["127.0.0.1", "localhost", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]"]) {
    await expect(guardedFetch([])(`http://${host}:${port}/`), host).rejects.toMatchObject({
      code: "address_not_allowed",
    });
  }
  const redirect = await serve((_request, response) => void response.writeHead(302, { location: target }).end());
  const byName = guardedFetch(["localhost"])(redirect.replace("127.0.0.1", "localhost"));
  await expect(byName).rejects.toMatchObject({ code: "address_not_allowed" });
  expect(await (await guardedFetch(["127.0.0.0/8"])(redirect)).text()).toBe("1");
});
