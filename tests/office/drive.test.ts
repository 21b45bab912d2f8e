import { randomBytes } from "node:crypto";
import { statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli, start } from "../support/cli.ts";
import { folder, freePorts, team, teamFile } from "../support/teams.ts";
import {
  DOCUMENT,
  driveError,
  driveServer,
  FOLDER,
  OAUTH_CLIENT,
  SERVICE_ACCOUNT,
  type StoredFile,
} from "./drive-server.ts";

const PLACES = ["My Drive", "a shared drive", "a shared drive of which the account is no member"] as const;

function tree(place: (typeof PLACES)[number] = "My Drive"): StoredFile[] {
  const files: StoredFile[] = [
    { id: "root", name: "My Drive", mimeType: FOLDER },
    { id: "top", name: "Team", mimeType: FOLDER, parent: "root" },
    { id: "pay", name: "salaries.txt", parent: "root", body: "O'Brien earns most" },
    { id: "hr", name: "HR", mimeType: FOLDER, parent: "top" },
    { id: "a", name: "a.txt", parent: "hr", body: "Ask O'Brien" },
    { id: "b", name: "a.txt", parent: "hr", body: "twin" },
    { id: "c", name: "Leave 1/2", mimeType: DOCUMENT, parent: "hr", body: "exported" },
    { id: "d", name: "Survey", mimeType: "application/vnd.google-apps.form", parent: "hr" },
    { id: "e", name: "gone.txt", parent: "hr", trashed: true },
  ];
  if (place === "My Drive") return files;
  const seen = files.filter(({ id }) => place === "a shared drive" || !["root", "pay"].includes(id));
  return seen.map((file) => ({ ...file, driveId: "root" }));
}

async function drive(files: StoredFile[], interfere?: Parameters<typeof driveServer>[1], key = SERVICE_ACCOUNT) {
  const { url, requests } = await driveServer(files, interfere);
  const settings = { key_file: "key.json", folder: "https://drive.google.com/drive/u/0/folders/top?usp=sharing", url };
  return {
    requests,
    running: await team({ files: { role: "files", drive: settings } }, {}, { files: { "key.json": key } }),
  };
}

const saving = (text: string, bytes: Uint8Array) => ({
  text,
  files: [{ name: "x.bin", mediaType: "application/octet-stream", bytes }],
});

test.each(PLACES)("a folder is fetched whole, over every page, with exports (in %s)", async (place) => {
  const { running } = await drive(tree(place));
  const result = await running.ask("Fetch the HR folder");
  expect((await running.files(result.run)).map(({ name, bytes }) => [name, String(bytes)])).toEqual([
    ["HR/Leave 1_2.docx", "exported"],
    ["HR/a.txt", "Ask O'Brien"],
    ["HR/a (2).txt", "twin"],
  ]);
  expect(result.warnings).toEqual([expect.stringContaining("Survey is a Google form")]);
});

test.each(PLACES)(
  "searches and links reach nothing outside the folder, and quotes stay text (in %s)",
  async (place) => {
    const { running } = await drive(tree(place));
    expect((await running.ask("Find O'Brien")).data).toMatchObject({ entries: [{ path: "HR/a.txt" }] });
    expect((await running.ask({ text: "", data: { action: "search", target: "\\')or('" } })).basis).toBe("none");
    expect((await running.ask("Read https://drive.google.com/file/d/pay/view")).error?.code).toBe("file_not_found");
    expect((await running.ask("Read https://drive.google.com/file/d/b/view.")).text).toBe("twin");
    expect((await running.ask("Read HR/a.txt")).error).toMatchObject({
      code: "file_ambiguous",
      hint: expect.stringContaining("/d/b/"),
    });
  },
);

test("a large upload goes on after a failed chunk and a lost session, and overwriting waits for approval", async () => {
  const files = tree("a shared drive");
  const faults = [undefined, driveError(404, "notFound"), undefined, driveError(503, "backendError")];
  const { running } = await drive(files, (request) => (request.startsWith("PUT") ? faults.shift() : undefined));
  const large = randomBytes(9 * 2 ** 20);
  expect((await running.ask(saving("Upload this to 2026/new", large))).text).toContain(
    "Saved: `2026/new/x.bin` https://",
  );
  expect(faults).toEqual([]);
  const stored = () => files.filter(({ name }) => name === "x.bin").map(({ body }) => Buffer.from(body ?? ""));
  expect(stored().map((bytes) => bytes.equals(large))).toEqual([true]);

  const waiting = await running.ask(saving("Upload this to 2026/new", new Uint8Array()));
  expect(waiting.question?.text).toBe("overwrite 2026/new/x.bin");
  await running.ask("yes", { continue: waiting.run });
  expect(stored().map(({ length }) => length)).toEqual([0]);
});

test("a service account without storage is told the remedy, and is not retried", async () => {
  const { running, requests } = await drive(tree());
  const { error } = await running.ask(saving("Save this", new Uint8Array([1])));
  expect(error?.hint).toMatch(/shared drive.*OAuth/);
  expect(requests.filter((request) => request.includes("upload"))).toHaveLength(1);
});

test("rate limits are waited out, and a refused export is named", async () => {
  const faults = [driveError(403, "userRateLimitExceeded"), driveError(429, "rateLimitExceeded")];
  const { running } = await drive(tree(), (request) =>
    request.endsWith("export") ? driveError(403, "exportSizeLimitExceeded") : faults.shift(),
  );
  expect((await running.ask("List the files")).text).toBe("- `HR/`");
  expect((await running.ask('Read "HR/Leave 1_2"')).error?.hint).toContain("10 MB");
});

test("a file that is no key is named, and nothing is sent", async () => {
  const { running, requests } = await drive(tree(), undefined, '{"private_key": "half');
  expect((await running.ask("List the files")).error?.code).toBe("drive_key_invalid");
  expect(requests).toEqual([]);
});

test.each<[string, Partial<StoredFile>, string?]>([
  ["The folder can be listed", {}],
  ["Refused: domainPolicy", {}, "GET /drive/v3/files"],
  ["is not a folder", { mimeType: "application/vnd.google-apps.shortcut" }],
  ["is in the trash", { trashed: true }],
  ["may not be opened", { capabilities: { canListChildren: false } }],
])("check lists the folder, and says: %s", async (said, change, refused) => {
  const files = tree(PLACES[2]).map((file) => (file.id === "top" ? { ...file, ...change } : file));
  const { url } = await driveServer(files, (request) =>
    request === refused ? driveError(403, "domainPolicy") : undefined,
  );
  const agents = { files: { role: "files", drive: { key_file: "key.json", folder: "top", url } } };
  const { stdout, stderr } = await cli(folder({ "key.json": SERVICE_ACCOUNT, "team.yaml": teamFile(agents) }), [
    "check",
  ]);
  expect(stdout + stderr).toMatch(new RegExp(`${said.includes("listed") ? "ok" : "FAIL"}.*Google Drive.*${said}`));
});

test("login signs in through the browser, and the agent then works as that user", async () => {
  const { url } = await driveServer(tree());
  const agents = { files: { role: "files", drive: { key_file: "client.json", folder: "top", url } } };
  const dir = folder({
    "client.json": OAUTH_CLIENT,
    "note.txt": "hi",
    "team.yaml": teamFile(agents, { port: await freePorts() }),
  });
  expect((await cli(dir, ["ask", "--json", "List the files"])).json.error.hint).toBe("Run: a2a-team login files");

  const login = start(dir, ["login", "files"]);
  await expect.poll(() => login.output.stderr).toContain(url);
  const consent = new URL(/http\S+/.exec(login.output.stderr)?.[0] ?? "");
  expect((await fetch(`${consent.searchParams.get("redirect_uri")}/?code=other&state=wrong`)).status).toBe(404);
  await fetch(consent);
  expect((await login.finished).code).toBe(0);
  expect(statSync(join(dir, ".a2a-team/agents/files/drive-sign-in.json")).mode & 0o077).toBe(0);
  expect((await cli(dir, ["ask", "--json", "--file", "note.txt", "Save this"])).json.text).toContain(
    "Saved: `note.txt`",
  );
});
