import { DefaultChatTransport, readUIMessageStream } from "ai";
import { expect, test } from "vitest";
import { uiMessage, userSays } from "./clients.ts";
import { ALICE, BOB, LEAVE, openOffice } from "./office.ts";

const words = (message: any): string => message.parts.map((part: any) => part.text ?? "").join("");

test("sources, files, progress and approvals are parts of their own", async () => {
  const { url, paid } = await openOffice();
  const send = uiMessage.bind(null, url, ALICE);
  const cited = await send("a", [userSays(LEAVE)]);
  expect(cited.metadata).toMatchObject({ state: "completed", basis: "documents", conversation: "a" });
  expect(cited.parts).toContainEqual(
    expect.objectContaining({ type: "source-document", sourceId: "1", filename: "leave.md" }),
  );
  expect(cited.parts).toContainEqual({ type: "data-progress", id: "progress", data: { text: expect.any(String) } });
  // A page may send its last message alone, and may start over by making its first answer again.
  expect(words(await send("a", [userSays("recall")]))).toContain("> leave.md");
  expect(words(await send("a", [userSays("recall")], "regenerate-message"))).toBe(".");
  await send("a", [userSays("weather")]);
  expect(words(await send("a", [userSays("Busan")]))).toBe("Sunny in Busan.");

  const bare = { ...(await send("a", [userSays("weather now")])), metadata: undefined };
  expect(words(await send("a", [userSays("weather now"), bare, userSays("Seoul")]))).toBe("Sunny in Seoul.");

  const file = {
    type: "file" as const,
    mediaType: "image/png",
    url: `data:image/png;base64,${"AAEC".repeat(400_000)}`,
  };
  const copied = await send("b", [userSays("copy", { ...file, filename: "a.png" })]);
  expect(copied.parts.at(-1)).toEqual({ ...file, providerMetadata: { a2aTeam: { name: "a.png" } } });

  for (const [approved, state, text] of [
    [true, "output-available", "Refunded 1."],
    [false, "output-denied", "Not refunded."],
  ] as const) {
    const asking = await send(`c${approved}`, [userSays("refund 1")]);
    const part = asking.parts.at(-1);
    expect(part).toMatchObject({
      type: "dynamic-tool",
      toolName: "refund",
      input: { order: "1" },
      state: "approval-requested",
    });
    Object.assign(part, { state: "approval-responded", approval: { ...part.approval, approved } });
    const messages = [userSays("refund 1"), asking];
    await expect(uiMessage(url, BOB, `c${approved}`, messages)).rejects.toThrow("task_not_found");
    const done = await send(`c${approved}`, messages);
    expect([done.id, done.parts[1].state, words(done)]).toEqual([asking.id, state, text]);
  }
  expect(paid()).toEqual(["1"]);
});

test("a page that is reloaded takes up its unfinished run", async () => {
  const { url, paid, confirm } = await openOffice();
  const as = (token: string) =>
    new DefaultChatTransport({ api: `${url}/chat`, headers: { authorization: `Bearer ${token}` } });
  const leave = new AbortController();
  const request = {
    chatId: "a",
    messages: [userSays("pay a")],
    trigger: "submit-message" as const,
    messageId: undefined,
  };
  await as(ALICE).sendMessages({ ...request, abortSignal: leave.signal });
  leave.abort();
  expect(await as(BOB).reconnectToStream(request)).toBeNull();
  const stream = (await as(ALICE).reconnectToStream(request))!;
  confirm("a");
  let message: unknown;
  for await (message of readUIMessageStream({ stream }));
  expect([words(message), paid()]).toEqual(["Paid. Confirmed.", ["a"]]);
  expect(await as(ALICE).reconnectToStream(request)).toBeNull();
});
