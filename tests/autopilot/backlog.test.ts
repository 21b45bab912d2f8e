import { expect, test } from "vitest";
import { goOn } from "../../src/core/task/follow-ups.ts";
import { type Agent, TeamError } from "../../src/index.ts";
import { retry, rpc, team, userMessage } from "../support/teams.ts";
import { list, states, titleOf } from "./crew.ts";

const pilot = { role: "autopilot", calls: ["worker"] };
const clients = { alice: { token: "a".repeat(32) }, bob: { token: "b".repeat(32), groups: ["staff"] } };

/** Does what its item's first word says, and keeps a record of what it was sent. */
function worker(sent: string[]): Agent {
  return async (task) => {
    const title = titleOf(task);
    await task.step("record", () => sent.push(title));
    if (title.startsWith("fail") || (title.startsWith("flaky") && task.history.length === 0))
      throw new TeamError("broken", `It broke at ${title}.`);
    if (title.startsWith("denied")) throw new TeamError("policy_denied", "The policy denies it.");
    if (title.startsWith("unsure")) throw new TeamError("timeout", "It may have gone through.", { uncertain: true });
    if (title.startsWith("ask") && !(await task.approve(title)))
      throw new TeamError("not_approved", "It was not approved.");
    if (title.startsWith("staff")) await task.approve(title, null, { by: "staff" });
    if (title.startsWith("hurry")) await task.approve(title, null, { timeout: "0.05s" });
    if (title.startsWith("slow")) await task.step("work", () => new Promise((done) => setTimeout(done, 400)));
    return `Did ${title}`;
  };
}

test("with no model it works through a list in order, and --continue does only what is left", async () => {
  const sent: string[] = [];
  const { ask, ...running } = await team({ pilot, worker: worker(sent) });
  const first = await ask(
    `Tonight:\n${list("one", "[x] ticked", "flaky", "fail", "denied", "unsure", "next (after 4)", "last")}`,
  );
  expect(sent).toEqual(["one", "flaky", "flaky", "fail", "fail", "denied", "unsure", "last"]);
  expect(first).toMatchObject({ state: "completed", data: { stopped: null } });
  expect(first.text).toBe(`4 of 8 items are done.

## Failed
- #4 fail: It broke at fail. (2 attempts)
- #5 denied: The policy denies it.
- #6 unsure: It may have gone through.

## Not started
- #7 next: needs 4

## Done
- #1 one: Did one
- #2 ticked: ticked in the list
- #3 flaky: Did flaky (2 attempts)
- #8 last: Did last

To go on with what is left: a2a-team ask --continue ${first.run}`);

  sent.length = 0;
  const second = await ask(list("one", "[x] fail", "[x] unsure", "denied", "more"), { continue: first.run });
  expect(sent).toEqual(["next", "more"]);
  expect(states(second).slice(3)).toEqual([
    "fail: done 2",
    "denied: failed 1",
    "unsure: done 1",
    "next: done 1",
    "last: done 1",
    "more: done 1",
  ]);
  expect((await ask("And tidy up.", { continue: second.run })).warnings).toEqual([
    expect.stringContaining("only a list adds items"),
  ]);
  expect(sent).toHaveLength(2);

  const unlisted = await ask("one\nmore");
  expect(states(unlisted)).toEqual(["one: done 1"]);
  expect(unlisted.warnings).toEqual([expect.stringContaining("the whole request is one item")]);

  const empty = await ask({
    text: "",
    files: [{ name: "a.md", mediaType: "text/markdown", bytes: Buffer.from("Hi") }],
  });
  expect(empty.error?.code).toBe("backlog_invalid");
  const { metadata } = (await rpc(running.url(), "GetTask", { id: empty.run })).result;
  expect(metadata["urn:a2a-team:v1"].title).toBe("a.md");
  expect((await ask("yes", { continue: empty.run })).error?.code).toBe("backlog_invalid");
  const { text, data } = goOn("");
  const message = { ...userMessage(text), contextId: empty.conversation, metadata: { "urn:a2a-team:v1": data } };
  expect(JSON.stringify(await rpc(running.url(), "SendMessage", { message }))).toContain("backlog_invalid");
  expect((await retry({ ask, ...running }, empty.run)).error.hint).toContain(`--continue ${empty.run}`);
});

test("a question waits until the other items are done, and holds up only those that need it", async () => {
  const sent: string[] = [];
  const { ask, result } = await team({ pilot, worker: worker(sent) });
  const waiting = await ask(list("ask to ship", "announce (after 1)", "hurry", "ask to bill", "slow"));
  expect(waiting).toMatchObject({ state: "input-required", question: { text: "ask to ship" } });
  expect(states(waiting)).toEqual([
    "ask to ship: blocked 1",
    "announce: not_started 0",
    "hurry: failed 1",
    "ask to bill: blocked 1",
    "slow: done 1",
  ]);
  expect(waiting.text).toContain("## Waiting\n- #1 ask to ship: waits for you to approve: ask to ship");
  expect((await result(waiting.run)).data).toEqual(waiting.data);

  const next = await ask("yes", { continue: waiting.run });
  expect(next.question?.text).toBe("ask to bill");
  expect(states(next).slice(0, 2)).toEqual(["ask to ship: done 1", "announce: done 1"]);
  const ended = await ask("no", { continue: waiting.run });
  expect(states(ended)).toEqual([
    "ask to ship: done 1",
    "announce: done 1",
    "hurry: failed 1",
    "ask to bill: failed 1",
    "slow: done 1",
  ]);
  expect(sent).toEqual(["ask to ship", "hurry", "ask to bill", "slow", "announce"]);
});

test("after one failure has kept coming, what waits can be answered, and --continue gets past the failures", async () => {
  const sent: string[] = [];
  const { ask } = await team({ pilot, worker: worker(sent) });
  const stopped = await ask(list("ask to ship", "fail a", "fail b", "last"));
  expect(stopped).toMatchObject({ question: { text: "ask to ship" }, data: { stopped: "same_failure" } });
  const ended = await ask("yes", { continue: stopped.run });
  expect(states(ended)).toEqual(["ask to ship: done 1", "fail a: failed 2", "fail b: failed 1", "last: not_started 0"]);
  sent.length = 0;
  await ask("Go on.", { continue: ended.run });
  expect(sent).toEqual(["last", "fail a", "fail a", "fail b"]);
});

test("a run that has ended asks for no approval", async () => {
  const { ask, url, result } = await team({ pilot, worker: worker([]) });
  const { run } = await ask(list("ask to ship"));
  await rpc(url(), "CancelTask", { id: run });
  expect((await result(run)).text).toContain("#1 ask to ship: was waiting when the run ended, and will start anew");
});

test("an item waits for a group across a night, and a second run of its list is refused meanwhile", async () => {
  const sent: string[] = [];
  const running = await team({ pilot, worker: worker(sent) }, { clients });
  const waiting = await running.ask("할 일\n- staff 환불\n- 정리\n- 공지 (1번 후)");
  expect(waiting).toMatchObject({ state: "working", waiting: { kind: "approval" } });
  expect(waiting.text).toContain(
    "3개 항목 중 1개를 마쳤습니다.\n\n## 대기 중\n- #1 staff 환불: staff의 승인을 기다립니다: staff 환불",
  );
  expect((await running.ask("- staff 환불", { continue: waiting.run })).error?.code).toBe("run_unfinished");

  await running.advance("10h");
  const [approval] = await running.approvals({ as: "bob" });
  await running.approve(approval?.id ?? "", { as: "bob" });
  await expect.poll(async () => (await running.result(waiting.run)).state).toBe("completed");
  expect(states(await running.result(waiting.run))).toEqual(["staff 환불: done 1", "정리: done 1", "공지: done 1"]);
  expect(sent).toEqual(["staff 환불", "정리", "공지"]);
});

test("items go by card, with their details, files and branches", async () => {
  const got: Record<string, unknown>[] = [];
  const record = (agent: string, task: Parameters<Agent>[0]) =>
    task.step("record", () => got.push({ agent, ...task.input, files: task.input.files?.map(({ name }) => name) }));
  const coder: Agent = async (task) => {
    await record("coder", task);
    if (titleOf(task).includes("billing")) await task.approve("billing");
    if (titleOf(task).includes("poem")) task.reject("That is no code.");
    const files = [{ name: "change.patch", mediaType: "text/x-diff", bytes: Buffer.from(titleOf(task)) }];
    return { text: "Changed.", data: { branch: `b-${titleOf(task).split(" ").at(-1)}` }, files };
  };
  const running = await team({
    pilot: { role: "autopilot", calls: ["writer", "coder"] },
    writer: { description: "Translates letters", code: async (task) => `Wrote ${await record("writer", task)}` },
    coder: { description: "Fixes bugs in code", code: coder },
  });
  const backlog = list(
    "Fix the bug in login\n  See trace.log",
    "Fix the bug in billing",
    "Translate the letter",
    "Fix the bug in search",
    "Fix the bug in tax (after 2)",
    "Fix the bug in the code of a poem",
  );
  const files = [
    { name: "todo.txt", mediaType: "text/plain", bytes: Buffer.from(`\ufeff${backlog}`, "utf16le") },
    { name: "trace.log", mediaType: "text/plain", bytes: Buffer.from("Error") },
  ];
  const waiting = await running.ask({ text: "", files });
  const ended = await running.ask("yes", { continue: waiting.run });
  expect(got).toEqual([
    { agent: "coder", text: "Fix the bug in login\nSee trace.log", files: ["trace.log"] },
    { agent: "coder", text: "Fix the bug in billing", data: { base: "b-login" } },
    { agent: "writer", text: "Translate the letter" },
    { agent: "coder", text: "Fix the bug in search", data: { base: "b-login" } },
    { agent: "coder", text: "Fix the bug in the code of a poem", data: { base: "b-search" } },
    { agent: "writer", text: "Fix the bug in the code of a poem" },
    {
      agent: "coder",
      text: 'Fix the bug in tax\n\nResult of "Fix the bug in billing":\nChanged.',
      data: { base: "b-billing" },
    },
  ]);
  expect(ended.text).toContain("6 of 6 items are done.\nThe work of coder is on the branch b-search.");
  expect(ended.text).toContain("(b-tax, a branch of its own)");
  expect(ended.files.map(({ name }) => name).sort()).toEqual([1, 2, 4, 5].map((id) => `item-${id}/change.patch`));
});

test("a rule on the call itself holds up no other item, and an agent that was denied has not done its item", async () => {
  const sent: string[] = [];
  const polite: Agent = (task) => task.act({ name: "wipe" }, async () => "Wiped").catch(() => "Sorry, I may not.");
  const policy = "{ rules: [{ action: call payer, then: ask }, { action: wipe, then: deny }], default: allow }";
  const { ask } = await team(
    {
      pilot: { role: "autopilot", calls: ["worker", "payer", "cleaner"] },
      worker: { description: "Writes letters", code: worker(sent) },
      payer: { description: "Pays invoices", code: worker(sent) },
      cleaner: { description: "Wipes disks", code: polite },
    },
    { policy: "./policy.yaml" },
    { files: { "policy.yaml": policy } },
  );
  const waiting = await ask(list("Pay the invoice", "Wipe the disk", "Write the letter"));
  expect(states(waiting)).toEqual([
    "Pay the invoice: blocked 1",
    "Wipe the disk: failed 1",
    "Write the letter: done 1",
  ]);
  expect(waiting.text).toContain("Wipe the disk: The team's policy does not allow cleaner to do: wipe.");
  expect(states(await ask("yes", { continue: waiting.run }))[0]).toBe("Pay the invoice: done 1");
  expect(sent).toEqual(["Write the letter", "Pay the invoice"]);
});
