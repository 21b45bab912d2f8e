import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { RunResult, Task } from "../../src/index.ts";
import { scriptedModel } from "../../src/testing.ts";
import { folder, team } from "../support/teams.ts";
import { DOCUMENT, driveServer, FOLDER, SERVICE_ACCOUNT } from "./drive-server.ts";

const clients = {
  alice: { token: "alice-token-for-the-test", groups: ["hr"] },
  bob: { token: "bob-token-for-the-tests" },
};
const readers = { hr: ["hr"], "*.docx": ["hr"] };
const OPEN = { "plans/pay day.txt": "Pay day is the 25th." };
const note = { name: "pay.txt", mediaType: "text/plain", bytes: Buffer.from("mine") };
const command = (action: string, target: string) => ({
  text: "",
  data: { action, target },
  files: action === "upload" ? [note] : [],
});
const seen = ({ state, text, files, error, warnings, question }: RunResult) => ({
  ...{ state, text, error, warnings, question },
  files: files.map(({ name }) => name),
});

test("an outsider is answered as if the restricted files were not there", async () => {
  const many = Array.from({ length: 60 }, (_, at) => [`hr/pay ${at}.txt`, "pay"]);
  const full = folder({ ...OPEN, "hr/pay.txt": "mine", "plans/pay day.docx": "x", ...Object.fromEntries(many) });
  symlinkSync(join(full, "hr/pay.txt"), join(full, "plans/link.txt"));
  symlinkSync(join(full, "hr"), join(full, "door"));
  const { ask } = await team(
    {
      full: { role: "files", folder: full, readers },
      bare: { role: "files", folder: folder(OPEN), readers, expose: true },
    },
    { clients },
  );
  for (const [action, targets] of Object.entries({
    list: ["", "hr", "HR/", "plans", "door"],
    search: ["pay", "mine", "link"],
    read: ["/", "hr/pay.txt", "pay", "pay day", "plans/link.txt", "door/pay.txt", "plans"],
    upload: ["hr", "Hr/pay.txt", "hr/pay.txt/x.txt", "plans/pay day.docx"],
  })) {
    for (const target of targets) {
      const asked = (to: string) => ask(command(action, target), { as: "bob", to }).then(seen);
      expect(await asked("full"), `${action} ${target}`).toEqual(await asked("bare"));
    }
  }
  for (const target of ["hr", "door", "plans/link.txt"])
    expect((await ask(command("upload", target), { as: "bob" })).error?.code, target).toBe("path_not_allowed");
  for (const target of ["hr/pay.txt", "plans/link.txt", "door/pay.txt"])
    expect((await ask(command("read", target), { as: "alice" })).text).toBe("mine");
});

test("in Drive too, by link, and by the name under which a document is exported", async () => {
  const { url } = await driveServer([
    { id: "top", name: "Team", mimeType: FOLDER },
    { id: "hr", name: "HR", mimeType: FOLDER, parent: "top" },
    { id: "pay", name: "pay.txt", parent: "hr", body: "pay" },
    { id: "doc", name: "pay rises", mimeType: DOCUMENT, parent: "top", body: "pay" },
    { id: "day", name: "pay day.txt", parent: "top", body: "pay" },
  ]);
  const files = { role: "files", drive: { key_file: "key.json", folder: "top", url }, readers };
  const { ask } = await team({ files }, { clients }, { files: { "key.json": SERVICE_ACCOUNT } });
  const paths = async (as: string, action: string, target: string) =>
    ((await ask(command(action, target), { as })).data as any)?.entries.map(({ path }: any) => path).sort();
  expect(await paths("bob", "list", "")).toEqual(["pay day.txt"]);
  expect(await paths("bob", "search", "pay")).toEqual(["pay day.txt"]);
  expect(await paths("alice", "search", "pay")).toEqual(["HR/pay.txt", "pay day.txt", "pay rises"]);
  const link = command("read", "https://drive.google.com/file/d/pay/view");
  expect((await ask(link, { as: "bob" })).error?.code).toBe("file_not_found");
  expect((await ask(link, { as: "alice" })).text).toBe("pay");
  expect((await ask(command("upload", "HR"), { as: "bob" })).error?.code).toBe("path_not_allowed");
});

test("what was made from a restricted file is saved for more readers only after a yes, whoever passes it on", async () => {
  const dir = folder({ ...OPEN, "hr/pay.txt": "Ann earns 90." });
  symlinkSync(join(dir, "plans"), join(dir, "hr/out"));
  /** It knows nothing of readers, and keeps no source. */
  async function copy(task: Task) {
    const [from = "", to = ""] = task.input.text.split(" > ");
    const { text } = await task.call("shelf", command("read", from));
    const files = [{ ...note, name: "copy.txt", bytes: Buffer.from(text) }];
    return (await task.call("outbox", { ...command("upload", to), files })).text;
  }
  const files = { role: "files", folder: dir, readers };
  const { ask } = await team(
    { lead: { code: copy, calls: ["shelf", "outbox"] }, shelf: files, outbox: files },
    { clients },
  );

  expect((await ask("hr/pay.txt > hr")).text).toContain("only people in hr can read it");
  expect((await ask("plans/pay day.txt > notes")).text).toContain("Every client of this team can read it");
  expect((await ask("hr/pay.txt > hr/out")).state).toBe("input-required");
  const first = await ask("hr/pay.txt > plans");
  expect(first.question?.text).toMatch(/where every client of this team can read it.*only for people in hr/);
  await ask("no", { continue: first.run });
  expect(existsSync(join(dir, "plans/copy.txt"))).toBe(false);
  await ask("yes", { continue: (await ask("hr/pay.txt > plans")).run });
  expect(readFileSync(join(dir, "plans/copy.txt"), "utf8")).toBe("Ann earns 90.");
});

const using = (name: string, input: Record<string, string>) => [{ toolCalls: [{ name, input }] }];

test.each([
  ["a passage", "When is pay day, and what does Ann earn?", [], true],
  ["a search", "When is pay day?", using("search", { query: "Ann earns" }), true],
  ["a reading", "When is pay day?", using("read", { file: "hr/ann.txt" }), true],
  ["a listing", "When is pay day?", using("list", {}), true],
  ["a suggested name", "When is pay day?", using("read", { file: "ann" }), true],
  ["nothing", "When is pay day?", using("read", { file: "plans/pay day.txt" }), false],
])("an answer is restricted by what its model saw and did not cite: %s", async (_, question, calls, asks) => {
  // Spare room in a prompt goes to 20 files, and first to those in the question's language.
  const others = Array.from({ length: 20 }, (_, at) => [`plans/${at}.txt`, "Lunch."]);
  const dir = folder({ ...OPEN, ...Object.fromEntries(others), "hr/ann.txt": "Ann earns 90. 급여" });
  async function save(task: Task) {
    const { text, sources } = await task.call("docs", task.input.text);
    expect(sources).toMatchObject([{ file: "plans/pay day.txt" }]);
    return (
      await task.call("outbox", { ...command("upload", "plans"), files: [{ ...note, bytes: Buffer.from(text) }] })
    ).text;
  }
  const model = scriptedModel([
    ...calls,
    (prompt) => {
      const { passages } = JSON.parse(prompt.text ?? prompt.messages?.[0]?.text ?? "");
      return `90, on the 25th [${passages.find(({ text }: { text: string }) => text.includes("25th")).number}].`;
    },
  ]);
  const shared = { folder: dir, readers };
  const agents = {
    lead: { code: save, calls: ["docs", "outbox"] },
    docs: { role: "docs", ...shared },
    outbox: { role: "files", ...shared },
  };
  const { ask } = await team(agents, { clients }, { model: { docs: model } });
  expect((await ask(question)).state).toBe(asks ? "input-required" : "completed");
});
