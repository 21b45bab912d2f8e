import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scriptedModel } from "../../src/testing.ts";
import { folder, team } from "../support/teams.ts";

async function files(settings: object = {}, options: Parameters<typeof team>[2] = {}) {
  const dir = folder({
    "outside/secret.txt": "budget secret",
    "top/.env": "KEY=budget",
    "top/budget.csv": "a,b\n1,2\n",
    "top/Plans/Notes for the board.md": "The budget grows.",
    "top/Plans/shopping list.txt": "milk",
    [`top/${"회의/일정.txt".normalize("NFD")}`]: "예산 회의는 월요일",
  });
  const running = await team({ files: { role: "files", folder: join(dir, "top"), ...settings } }, {}, options);
  const save = (text: string, name: string, body: string) =>
    running.ask({ text, files: [{ name, mediaType: "text/plain", bytes: Buffer.from(body) }] });
  return { dir, running, save, read: (path: string) => readFileSync(join(dir, path), "utf8") };
}

const pathsOf = ({ data }: { data: any }): string[] => data?.entries?.map(({ path }: any) => path.normalize());

test("requests in English and Korean list, find and read with no model", async () => {
  const { running } = await files();
  const plans = ["Plans/Notes for the board.md", "Plans/shopping list.txt"];
  for (const [request, paths] of Object.entries({
    "List the files": ["Plans", "budget.csv", "회의"],
    "파일 목록 보여줘": ["Plans", "budget.csv", "회의"],
    "What's in the plans folder?": plans,
    "list files in Plans\\": plans,
    "회의 폴더의 파일 목록을 보여 주세요": ["회의/일정.txt"],
    "Find files about BUDGET": ["budget.csv", "Plans/Notes for the board.md"],
    "예산 관련 파일을 찾아줘": ["회의/일정.txt"],
  })) {
    expect(pathsOf(await running.ask(request)), request).toEqual(paths);
  }
  for (const [request, text] of Object.entries({
    "Please read notes for the board.": "The budget grows.",
    "Open Plans/shopping list.txt": "milk",
    "Read 'shopping list'": "milk",
    "일정.txt를 읽어 줘": "예산 회의는 월요일",
  })) {
    expect(await running.ask(request), request).toMatchObject({ text, basis: "documents", files: [{}] });
  }
  expect((await running.ask("Find files named unicorn")).basis).toBe("none");
  expect((await running.ask("Read unicorn.txt")).error?.code).toBe("file_not_found");
  expect((await running.ask("Delete budget.csv")).state).toBe("rejected");
});

test("'that folder' is the one listed last, and a vague request gets a question", async () => {
  const { running } = await files();
  const { run } = await running.ask("List Plans");
  expect((await running.ask("Download that folder", { continue: run })).files).toHaveLength(2);
  const waiting = await running.ask("Read a file");
  expect(waiting).toMatchObject({ state: "completed", text: expect.stringContaining("Which file") });
  expect((await running.ask("budget.csv", { continue: waiting.run })).text).toBe("a,b\n1,2\n");
});

test("nothing outside the folder is listed, found, read or written, links included", async () => {
  const { dir, running, save, read } = await files();
  symlinkSync(join(dir, "outside"), join(dir, "top/door"));
  symlinkSync(join(dir, "outside/secret.txt"), join(dir, "top/link.txt"));
  symlinkSync(join(dir, "outside/new.txt"), join(dir, "top/dangling.txt"));
  symlinkSync(join(dir, "top/.env"), join(dir, "top/env.txt"));
  symlinkSync(join(dir, "top"), join(dir, "top/Plans/loop"));
  expect(pathsOf(await running.ask("List the files"))).toEqual(["Plans", "budget.csv", "회의"]);
  expect(pathsOf(await running.ask("Find budget"))).toHaveLength(2);
  for (const target of [
    "../outside/secret.txt",
    "..\\outside",
    join(dir, "outside"),
    "door/secret.txt",
    "link.txt",
    ".env",
    "env.txt",
  ]) {
    const { error } = await running.ask({ text: "", data: { action: "read", target } });
    expect(error?.code, target).toMatch(/^(path_not_allowed|file_not_found)$/);
  }
  for (const name of ["../outside/x.txt", "door/x.txt", "link.txt", "dangling.txt", ".env"]) {
    const { error } = await save("Save this", name, "changed");
    expect(error?.code, name).toMatch(/^(path_not_allowed|file_failed)$/);
    expect(error?.message).not.toContain(dir);
  }
  expect(readdirSync(join(dir, "outside"))).toEqual(["secret.txt"]);
  expect([read("outside/secret.txt"), read("top/.env")]).toEqual(["budget secret", "KEY=budget"]);
});

test("a file is saved where the request says", async () => {
  const { save, read } = await files();
  for (const [request, path] of Object.entries({
    "Save the report": "a.txt",
    "Upload it to the plans folder": "Plans/a.txt",
    "Save it as 2026/q1.txt.": "2026/q1.txt",
    "이 파일을 보고서 폴더에 저장해 줘": "보고서/a.txt",
    "Save it in Plans as c.txt": "Plans/c.txt",
    "Plans 폴더에 d.txt로 저장해 줘": "Plans/d.txt",
    "b.txt로 저장해줘": "b.txt",
  })) {
    await save(request, "a.txt", request);
    expect(read(`top/${path}`)).toBe(request);
  }
});

test("a place that is not plainly in the folder asks first, and says where the file would go", async () => {
  const { dir, running, save, read } = await files();
  mkdirSync(join(dir, "top/Dropbox"));
  for (const [request, path] of Object.entries({
    "Save it to me": "a.txt",
    "Save it to myself": "myself/a.txt",
    "Upload this to Dropbox": "Dropbox/a.txt",
    "Upload this to Acme": "Acme/a.txt",
    "Upload this to example.com": "example.com",
    "Save this to Google Drive": "a.txt",
    "드라이브에 저장해 줘": "a.txt",
    "잔디에 업로드해 줘": "잔디/a.txt",
  })) {
    expect((await save(request, "a.txt", "x")).question?.details, request).toEqual({ paths: [path] });
  }
  await running.ask("yes", { continue: (await save("Save it in drafts", "a.txt", "x")).run });
  await save("Save it in drafts", "b.txt", "y");
  expect([read("top/drafts/a.txt"), read("top/drafts/b.txt")]).toEqual(["x", "y"]);

  const sure = await files({}, { model: scriptedModel([{ data: { action: "upload", target: "Slack" } }]) });
  expect((await sure.save("Upload this to Slack", "a.txt", "x")).question?.kind).toBe("approval");
});

test("overwriting needs approval, for the very version that was there", async () => {
  const { dir, running, save, read } = await files();
  expect((await save("Save", "budget.csv", "a,b\n1,2\n")).text).toContain("Already saved");
  const declined = await save("Save", "Budget.csv", "new");
  expect(declined.question).toMatchObject({ kind: "approval", text: "overwrite budget.csv" });
  expect((await running.ask("no", { continue: declined.run })).text).toContain("not saved");
  expect(read("top/budget.csv")).toBe("a,b\n1,2\n");

  const stale = await save("Save", "budget.csv", "new");
  writeFileSync(join(dir, "top/budget.csv"), "a colleague's edit");
  expect((await running.ask("yes", { continue: stale.run })).error?.code).toBe("file_changed");
  await running.ask("yes", { continue: (await save("Save", "budget.csv", "new")).run });
  expect(read("top/budget.csv")).toBe("new");
});

test("`approve: [upload]` holds new files too", async () => {
  const { save } = await files({ approve: ["upload"] });
  expect((await save("Save", "new.txt", "x")).question?.text).toBe("upload new.txt");
});

test("a model reads the request, and its path is checked like any other", async () => {
  const model = scriptedModel([
    { data: { action: "list", target: "Plans" } },
    { data: { action: "read", target: "../outside" } },
  ]);
  const { running } = await files({}, { model });
  expect(pathsOf(await running.ask("I wonder what we keep among our plans"))).toHaveLength(2);
  expect((await running.ask("One level up")).error?.code).toBe("path_not_allowed");
});

test("a folder past the limit is refused before anything is fetched", async () => {
  const many = folder(Object.fromEntries(Array.from({ length: 201 }, (_, index) => [`${index}.txt`, "x"])));
  const running = await team({ files: { role: "files", folder: many } });
  expect((await running.ask("Download the folder")).error?.code).toBe("files_too_large");
});
