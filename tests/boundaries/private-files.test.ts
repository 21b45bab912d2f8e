import { generateKeyPairSync } from "node:crypto";
import { copyFileSync, linkSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { stringify } from "yaml";
import { testTeam } from "../../src/testing.ts";
import { folder, teamFile } from "../support/teams.ts";

const TOKEN = "walrus-token-of-the-admin";
const AGENTS = {
  files: { role: "files", folder: "." },
  handbook: { role: "docs", folder: ".", expose: true },
};

async function start(dir: string) {
  const team = await testTeam(join(dir, "team.yaml"), {}, { stateDir: join(dir, "state") });
  onTestFinished(() => team.stop());
  return team;
}

function textFile(name: string, text: string) {
  return { name, mediaType: "text/plain", bytes: Buffer.from(text) };
}

test("with `folder: .`, the team's settings, keys and state are not listed, found, read, quoted or replaced", async () => {
  const key = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" });
  const tool = { command: "crm", args: ["--token-file", "conf/flag.txt"], env: { CRM_CREDENTIALS: "conf/crm.txt" } };
  const dir = folder({
    "team.yaml": teamFile(AGENTS, { clients: { admin: { token: TOKEN, admin: true } } }),
    "hr.yml": teamFile({
      drive: { role: "files", drive: { key_file: "./conf/../conf/google.txt" } },
      desk: { role: "assistant", mcp: { tool } },
    }),
    ".env": "SERVICE_ACCOUNT=conf/account.txt\nNOTE=walrus",
    ...Object.fromEntries(["google", "crm", "flag", "account"].map((name) => [`conf/${name}.txt`, "walrus"])),
    "conf/unnamed.json": JSON.stringify({ note: "walrus", private_key: key }),
    "notes.yaml": "animal: The walrus lives on ice.",
  });
  symlinkSync(".env", join(dir, "soft.txt"));
  linkSync(join(dir, "team.yaml"), join(dir, "hard.txt"));
  copyFileSync(join(dir, "team.yaml"), join(dir, "conf/team.yaml.bak"));
  const { ask } = await start(dir);
  symlinkSync("state/keys/files.pem", join(dir, "key.txt"));
  writeFileSync(join(dir, "later.yaml"), stringify(teamFile(AGENTS, { name: "walrus" })));

  const pathsFor = async (text: string) => ((await ask(text)).data as any).entries.map(({ path }: any) => path);
  expect(await pathsFor("List the files")).toEqual(["conf", "notes.yaml"]);
  expect(await pathsFor("Find files about walrus")).toEqual(["notes.yaml"]);
  for (const name of ["team.yaml", "TEAM.YAML", "./team.yaml", "hard.txt", "key.txt", "state/keys/files.pem"]) {
    const result = await ask(`Read ${name}`);
    expect([result.files, JSON.stringify(result)], name).toEqual([[], expect.not.stringMatching(/walrus|PRIVATE/)]);
  }
  const answer = await ask("walrus", { to: "handbook" });
  expect([answer.sources.map(({ file }) => file), answer.warnings]).toEqual([["notes.yaml"], []]);

  const before = readFileSync(join(dir, "team.yaml"), "utf8");
  for (const file of [textFile("team.yaml", "x"), textFile("new.yaml", before), textFile("state/x.txt", "x")]) {
    expect((await ask({ text: "Save this file", files: [file] })).state, file.name).toBe("failed");
  }
  expect(readFileSync(join(dir, "team.yaml"), "utf8")).toBe(before);
});

test("what an index already holds of a secret file is dropped, from a person's own documents too", async () => {
  const secret = "The walrus password is tusk.";
  const dir = folder({ "team.yaml": teamFile(AGENTS), "login.txt": secret });
  const first = await start(dir);
  await first.ask({ text: "Index this", files: [textFile("mine.txt", secret)] }, { to: "handbook" });
  expect((await first.ask("walrus password", { to: "handbook" })).text).toContain("tusk");
  await first.stop();
  writeFileSync(join(dir, ".env"), "PASSWORD_FILE=login.txt");
  const second = await start(dir);
  expect(await second.ask("walrus password", { to: "handbook" })).toMatchObject({ basis: "none", sources: [] });
});
