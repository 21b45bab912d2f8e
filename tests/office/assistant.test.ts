import { expect, test } from "vitest";
import type { TaskFile } from "../../src/index.ts";
import { modelServer } from "../support/model-server.ts";
import { team } from "../support/teams.ts";

const fileBlock = (name: string, code: string): string => `=== FILE: ${name} ===\n\`\`\`python\n${code}\n\`\`\`\n`;
const textsOf = (files: TaskFile[]) => Object.fromEntries(files.map(({ name, bytes }) => [name, String(bytes)]));
const attached = (name: string, body: string | Uint8Array): TaskFile => ({
  name,
  mediaType: "text/plain",
  bytes: Buffer.from(body),
});

async function assistant(answers: Parameters<typeof modelServer>[0], settings: object = {}) {
  const server = await modelServer(answers);
  return { server, running: await team({ writer: { role: "assistant", ...settings } }, { model: server.model }) };
}

test("the model gets the instruction, the data and the earlier turns", async () => {
  const { server, running } = await assistant((_, turn) => `answer ${turn}`, { instruction: "Be brief." });
  const first = await running.ask({ text: "안녕", data: { order: 7 } });
  expect(first).toMatchObject({ text: "answer 1", basis: "model", files: [] });
  await running.ask("and then?", { continue: first.run });
  expect(server.requests[1].messages.map(({ content }: any) => content)).toEqual([
    expect.stringMatching(/^Be brief\./),
    expect.stringMatching(/^안녕.*"order":7/s),
    "answer 1",
    "and then?",
  ]);
});

test("with no model it fails and says how to set one", async () => {
  const running = await team({ writer: { role: "assistant" } });
  expect((await running.ask("hello")).error).toMatchObject({
    code: "no_model",
    hint: expect.stringContaining("model"),
  });
});

test("attachments are read, a long one in part, and one that cannot be is named", async () => {
  const { server, running } = await assistant(() => "done");
  const files = [
    attached("long.txt", "word ".repeat(30_000)),
    attached("add.py", "def add(a, b):\n    return a + b"),
    attached("blob.bin", new Uint8Array([0, 1, 2])),
  ];
  const result = await running.ask({ text: "Summarise", files });
  const { content } = server.requests[0].messages.at(-1);
  expect(content).toContain("def add(a, b):\n    return a + b");
  expect(content.length).toBeLessThan(101_000);
  expect(result.warnings).toEqual([expect.stringContaining("long.txt"), expect.stringContaining("blob.bin")]);
  expect(result.basis).toBeNull();
});

test("a follow-up changes one file and keeps the others, until other work begins", async () => {
  const answers = [
    fileBlock("email.py", "def valid(): return 1") +
      fileBlock("test_email.py", "def test_it(): pass") +
      fileBlock("old.py", "x = 1"),
    "```python\ndef test_plus(): pass\n```",
    fileBlock("email.py", "def valid(): return 2") + fileBlock("old.py", ""),
    fileBlock("sort.py", "def sort(): pass"),
  ];
  const { server, running } = await assistant((_, turn) => answers[turn - 1] ?? "");
  const { run } = await running.ask("Write an email validator");
  const next = async (text: string) => textsOf(await running.files((await running.ask(text, { continue: run })).run));
  expect(await next("test plus signs")).toEqual({
    "email.py": "def valid(): return 1\n",
    "test_email.py": "def test_plus(): pass\n",
    "old.py": "x = 1\n",
  });
  expect(await next("now allow plus signs")).toEqual({
    "email.py": "def valid(): return 2\n",
    "test_email.py": "def test_plus(): pass\n",
  });
  expect(server.requests[2].messages.at(-1).content).toContain('<file name="email.py">\ndef valid(): return 1');
  expect(Object.keys(await next("Write a sort"))).toEqual(["sort.py"]);
});

test("a file outside the folder, or cut short by the token limit, is not delivered", async () => {
  const text = `${fileBlock("../up.py", "x = 1")}${fileBlock("whole.py", "x = 2")}=== FILE: half.py ===\n\`\`\`python\ndef ha`;
  const { running } = await assistant(() => ({ text, finish: "length" }));
  const result = await running.ask("Write");
  expect(result.files.map(({ name }) => name)).toEqual(["whole.py"]);
  expect(result.warnings.join("\n")).toMatch(/token limit.*\n.*up\.py.*\n.*half\.py/);
});

test("an empty answer is a failure", async () => {
  const { running } = await assistant(() => "");
  expect((await running.ask("hello")).error?.code).toBe("output_invalid");
});

test("an attachment of turn 1 is still before the model in turn 23", async () => {
  const { server, running } = await assistant(() => "Noted.");
  const { run } = await running.ask({ text: "My lease", files: [attached("lease.txt", "The rent is 950 euros.")] });
  for (let turn = 2; turn <= 23; turn += 1) await running.ask(`Turn ${turn}`, { continue: run });
  const { messages } = server.requests.at(-1);
  expect([messages.length, messages[1].content]).toEqual([46, "My lease"]);
  expect(messages.at(-1).content).toContain("950 euros");
}, 60_000);

test("a long file is cut between characters, with a warning in the asker's language", async () => {
  const { server, running } = await assistant(() => "네.");
  const { warnings } = await running.ask({ text: "읽어 줘", files: [attached("a.txt", `a${"😀".repeat(200_000)}`)] });
  expect(/\p{Cs}/u.test(server.requests[0].messages.at(-1).content)).toBe(false);
  expect(warnings).toEqual(["a.txt 파일이 길어 앞부분만 읽었습니다."]);
});

test("what does not fit is named, and the model can read it", async () => {
  const read = (input: object) => ({ name: "read_conversation_file", input });
  const toolCalls = [
    read({ name: "lease.txt", find: "deposit" }),
    read({ name: "turn-1/lease.txt" }),
    read({ name: "earlier-turns.txt" }),
  ];
  const { server, running } = await assistant((_, turn) => (turn === 3 ? { toolCalls } : "Noted."));
  const filler = "word ".repeat(30_000);
  const first = { text: "The code is 4711", files: [attached("lease.txt", "The rent is 950 euros.")] };
  const next = { continue: (await running.ask(first)).run };
  await running.ask({ text: filler, files: [attached("lease.txt", `${filler}The deposit is 500 euros.`)] }, next);
  const { warnings } = await running.ask("Rent, deposit and code?", next);
  expect(warnings).toEqual([expect.stringContaining("conversation is long"), expect.stringContaining("lease.txt")]);
  expect(server.requests[2].messages.at(-1).content).toMatch(/"earlier-turns.txt".*"turn-1\/lease.txt"/s);
  expect(server.requests[3].messages.slice(-3).map(({ content }: any) => content)).toEqual(
    ["500 euros", "950 euros", "4711"].map((fact) => expect.stringContaining(fact)),
  );
});
