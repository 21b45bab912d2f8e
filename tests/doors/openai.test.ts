import OpenAI from "openai";
import { expect, test } from "vitest";
import { modelServer } from "../support/model-server.ts";
import { ALICE, LEAVE, openOffice, states } from "./office.ts";

const user = (content: any) => ({ role: "user" as const, content });
const assistant = (content: string) => ({ role: "assistant" as const, content });

function clientAt(url: string, options: object = {}) {
  const client = new OpenAI({ baseURL: `${url}/v1`, apiKey: ALICE, ...options });
  const create = (messages: any[], rest: object = {}, sending: object = {}): Promise<any> =>
    client.chat.completions.create({ model: "desk", messages, ...rest }, sending);
  const say = async (...args: Parameters<typeof create>): Promise<string> =>
    (await create(...args)).choices[0].message.content;
  return { client, create, say };
}

test("the messages that a client resends are the conversation", async () => {
  const { url } = await openOffice();
  const { say } = clientAt(url);
  const system = (content: string) => ({ role: "system", content });
  const cited = await say([system("It is 9:00."), user(LEAVE)]);
  const chat = [user(LEAVE), assistant(cited)];
  const tools = [{ type: "function", function: { name: "search", parameters: {} } }];
  expect(await say([system("It is 9:01."), ...chat, user("recall")], { tools })).toMatch(
    /> leave\.md \| It is 9:01\.$/,
  );
  // That turn is not among the messages, as after an edit or a request for a title.
  expect(await say([...chat, user("recall it")])).not.toContain("recall");
  expect(await say([user(LEAVE), assistant("25 days."), user("recall")])).toBe(`${LEAVE} > 25 days. | .`);
  const other = [assistant("Hello."), user("a"), assistant("b"), { role: "tool", content: "c" }, user("d")];
  expect(await say([...other, user("recall")])).toBe("a > b | d | .");

  const asked = [user("weather"), assistant(await say([user("weather")])), user("Busan")];
  expect(await say([...asked, assistant(await say(asked)), user("recall")])).toBe("weather > Sunny in Busan. | .");

  // Two chats that begin alike do not share what their agents' peers remember.
  const begun = [user("recall"), assistant(await say([user("recall")]))];
  const [one, two] = [await say([...begun, user("context 1")]), await say([...begun, user("context 2")])];
  expect(one).not.toBe(two);
  expect(await say([...begun, user("context 1"), assistant(one), user("context")])).toBe(one);
});

test("a request that is sent again acts once, and one that is meant again acts again", async () => {
  const { url, paid, confirm } = await openOffice();
  let sent = 0;
  /** Loses the first connection while the run works, and the second answer after it has been given. */
  const flaky: typeof fetch = async (address, init) => {
    sent += 1;
    const leave = new AbortController();
    const response = fetch(address, { ...init, signal: leave.signal });
    if (sent === 1) {
      await expect.poll(paid).toEqual(["a"]);
      leave.abort();
    } else confirm("a");
    if (sent === 2) await response.then(() => Promise.reject(new Error("lost")));
    return response;
  };
  expect(await clientAt(url, { fetch: flaky }).say([user("pay a")])).toBe("Paid. Confirmed.");
  expect([sent, paid()]).toEqual([3, ["a"]]);

  const { say, create } = clientAt(url);
  await Promise.all([say([user("pay a")]), say([user("pay a")])]);
  await say([user("pay a")]);
  expect(paid()).toHaveLength(4);
  for (const key of ["one", "one", "two"]) await say([user("pay a")], {}, { headers: { "idempotency-key": key } });
  expect(paid()).toHaveLength(6);

  await expect(create([user("fail")])).rejects.toMatchObject({ status: 422, type: "run_failed" });
  expect((await states(url)).filter((state) => state !== "completed")).toEqual(["rejected"]);
});

test("files go in, usage and data come out, and errors have OpenAI's shape", async () => {
  const { model, counted } = await modelServer(() => "two words");
  const { url, team } = await openOffice({}, { model });
  const { client, create, say } = clientAt(url);
  expect((await client.models.list()).data).toMatchObject([{ id: "desk", object: "model" }]);

  const picture = { type: "image_url", image_url: { url: "data:image/png;base64,AAEC" } };
  const file = { type: "file", file: { filename: "메모.txt", file_data: "data:text/plain;base64,aGk=" } };
  const copied = await create([user([{ type: "text", text: "copy" }, picture, file])]);
  expect(copied.choices[0].message.content).toMatch(/^Copied attachment\.png, 메모\.txt\.\n\nFiles .*--out/);
  expect((await team.files(copied.a2a_team.run)).map(({ bytes }) => [...bytes!])).toEqual([
    [0, 1, 2],
    [104, 105],
  ]);

  const messages = [user("spend 2")];
  const streamed = client.chat.completions.stream({ model: "desk", messages, stream_options: { include_usage: true } });
  expect((await streamed.finalChatCompletion()).usage).toMatchObject({
    prompt_tokens: counted.inputTokens,
    completion_tokens: 4,
  });
  expect((await create(messages)).usage.completion_tokens).toBe(4);
  const redrafted = await client.chat.completions.stream({ model: "desk", messages: [user("draft")] }).finalContent();
  expect(redrafted).toMatch(/^A first try\.\n\n.*was a draft.*\n\nThe final answer\.$/);
  expect(await say([user("draft"), assistant(redrafted!), user("recall")])).toBe("draft > The final answer. | .");

  const waits = await say([user("later")]);
  expect(waits).toContain("waits for the event shipped");
  await team.emit("shipped", { box: 3 });
  expect(await say([user("later"), assistant(waits), user(waits.split(" ").at(-1))])).toBe("Shipped 3.");
  expect(await say([user("refund 주문")])).toContain("예 또는 아니요");

  await expect(create([user("hi")], { model: "gpt" })).rejects.toMatchObject({ status: 404, code: "model_not_found" });
  await expect(client.responses.create({ model: "desk", input: "hi" })).rejects.toThrow(/^404 .*Use Chat Completions/);
  const unread = { type: "image_url", image_url: { url: "photo.png" } };
  for (const refused of [
    [[]],
    [[user(" ")]],
    [[user("a"), assistant("b")]],
    [[user([unread])]],
    [[user("a")], { n: 2 }],
    [[user("a")], { tool_choice: "required" }],
  ]) {
    await expect(create(...(refused as [any[]]))).rejects.toMatchObject({ status: 400, type: "invalid_request_error" });
  }
});

test("with no clients, the key that an OpenAI client insists on may be any", async () => {
  const { url } = await openOffice({ clients: undefined });
  expect(await clientAt(url, { apiKey: "unused" }).say([user("recall")])).toBe(".");
  const withoutV1 = clientAt(url, { apiKey: "unused", baseURL: url });
  expect(await withoutV1.say([user("recall")])).toBe(".");
  expect((await withoutV1.client.models.list()).data[0]?.id).toBe("desk");
  await expect(clientAt(`${url}/api`).say([user("recall")])).rejects.toThrow(/^404 .*OpenAI's API at \/v1/);
  const proxied = clientAt(url, { apiKey: "unused", defaultHeaders: { via: "1.1 proxy" } });
  await expect(proxied.say([user("recall")])).rejects.toMatchObject({ status: 401 });
});
