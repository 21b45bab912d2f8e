import { execFile } from "node:child_process";
import {
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, describe, expect, test } from "vitest";
import { npmEnvironment } from "./support/npm.ts";
import { folder } from "./support/teams.ts";
import { missing } from "./support/tools.ts";

const commandOf = (project: string): string => join(project, "node_modules/.bin/a2a-team");

async function run(cwd: string, command: string, ...args: string[]): Promise<string> {
  return (await promisify(execFile)(command, args, { cwd, env: npmEnvironment, maxBuffer: 1e8 })).stdout;
}

async function expectCitedAnswer(project: string): Promise<void> {
  const dir = join(project, "office");
  mkdirSync(dir);
  await run(dir, commandOf(project), "init");
  const { text, sources } = JSON.parse(
    await run(dir, commandOf(project), "ask", "How many days of annual leave do I get?", "--json"),
  );
  expect(text).toContain("18 days");
  expect(sources[0]).toMatchObject({ file: "handbook.pdf", page: 2 });
}

describe("installed from a packed file", { timeout: 600_000 }, () => {
  let project: string;
  const a2aTeam = (dir: string, ...args: string[]) => run(dir, commandOf(project), ...args);
  const compile = (dir: string, ...files: string[]) =>
    run(dir, join(project, "node_modules/.bin/tsc"), "--noEmit", "--strict", "--module", "nodenext", ...files).catch(
      (error) => error.stdout + error,
    );

  beforeAll(async () => {
    project = mkdtempSync(join(tmpdir(), "a2a-test-"));
    await run(".", "npm", "pack", "--ignore-scripts", "--pack-destination", project);
    await run(project, "npm", "install", "--prefix", ".", `./${readdirSync(project)[0]}`);
    return () => rmSync(project, { recursive: true });
  }, 600_000);

  test("it gives a cited answer", () => expectCitedAnswer(project));

  test("it takes less than 100 MB", () => {
    const entries = readdirSync(join(project, "node_modules"), { recursive: true, encoding: "utf8" });
    const blocks = entries.map((entry) => Math.ceil(lstatSync(join(project, "node_modules", entry)).size / 4096));
    expect(blocks.reduce((sum, count) => sum + count) * 4096).toBeLessThan(100e6);
  });

  test("it has the notices of what is bundled, also of styles, fonts and copies inside other packages", () => {
    const notices = readFileSync(join(project, "node_modules/a2a-team/dist/THIRD-PARTY-LICENSES.txt"), "utf8");
    for (const name of ["hono", "react-dom", "daisyui", "@fontsource-variable/inter", "pdfjs-dist", "jszip"])
      expect(notices).toContain(`\n${name} `);
  });

  test("its types need no other package", async () => {
    writeFileSync(
      join(project, "mine.ts"),
      `import type { Agent } from "a2a-team";
      import { testTeam } from "a2a-team/testing";
      // @ts-expect-error an agent cannot return a number
      export const wrong: Agent = async () => 1;
      export const team = () => testTeam("team.yaml", { lead: async (task) => task.input.text });`,
    );
    expect(await compile(project, "mine.ts")).toBe("");
  });

  test.for(["the project", "a folder with no packages"])(
    "in %s, the tools template runs, passes its test and compiles",
    async (place) => {
      const dir = place === "the project" ? project : folder();
      expect((await a2aTeam(dir, "init", "tools")).includes("Linked")).toBe(dir !== project);
      expect(await a2aTeam(dir, "ask", "--data", '{"order":"A-1"}', "It broke")).toContain("A-1 can be refunded.");
      expect(await run(dir, process.execPath, "--test")).toContain("pass 1");
      expect(await compile(dir, "refunds.ts")).toBe("");
      expect(lstatSync(join(dir, "node_modules/zod")).isDirectory(), "npm crashes on a second link").toBe(true);
    },
  );

  test("what needs LangGraph gives the line that installs it, and works after that line", async () => {
    const line = "npm install @langchain/langgraph@1.7 @langchain/core@1.5";
    const dir = join(project, "graph");
    mkdirSync(dir);
    expect(await a2aTeam(dir, "init", "langgraph")).toContain(line);
    writeFileSync(join(dir, "messages.mjs"), 'import "@langchain/core/messages";');
    writeFileSync(join(dir, "other.yaml"), "{ version: 1, name: other, agents: { solo: { run: ./messages.mjs } } }");
    await expect(a2aTeam(dir, "ask", "Busan")).rejects.toThrow(line);
    await expect(a2aTeam(dir, "ask", "-f", "other.yaml", "Hello")).rejects.toThrow(line);
    await expect(run(dir, process.execPath, "--eval", 'import("a2a-team/langgraph")')).rejects.toThrow(line);

    // As with a global install, the packages go where the command's own imports do not look.
    await run(dir, "npm", ...line.split(" ").slice(1), "--prefix", ".");
    expect(existsSync(join(project, "node_modules/@langchain"))).toBe(false);
    expect(JSON.parse(await a2aTeam(dir, "ask", "Busan", "--json"))).toMatchObject({
      state: "completed",
      agents: expect.arrayContaining(["planner", "food", "writer"]),
    });
  });
});

/** With each package's address, npm takes it from its cache, and need not read the lists of all its versions. */
async function addAddresses(lockPath: string): Promise<void> {
  const registry = (await run(".", "npm", "config", "get", "registry")).trim().replace(/\/$/, "");
  const lock = JSON.parse(readFileSync(lockPath, "utf8"));
  for (const [path, entry] of Object.entries<any>(lock.packages).filter(([path]) => path)) {
    const name = entry.name ?? path.split("node_modules/").at(-1);
    entry.resolved = `${registry}/${name}/-/${name.split("/").at(-1)}-${entry.version}.tgz`;
  }
  writeFileSync(lockPath, JSON.stringify(lock));
}

test.skipIf(missing("git"))(
  "installed from a git address, it builds itself and gives a cited answer",
  { timeout: 600_000 },
  async () => {
    const repository = folder();
    const files = (await run(".", "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")).split("\0");
    for (const file of files.filter((name) => name && existsSync(name))) cpSync(file, join(repository, file));
    await addAddresses(join(repository, "package-lock.json"));
    await run(repository, "git", "init", "--quiet");
    await run(repository, "git", "add", ".");
    await run(
      repository,
      "git",
      "-c",
      "user.name=test",
      "-c",
      "user.email=test@example.com",
      "commit",
      "--quiet",
      "-m",
      "All",
    );
    const project = folder({ "package.json": '{ "type": "module" }' });
    await run(project, "npm", "install", "--allow-git=root", `git+file://${repository}`);
    await expectCitedAnswer(project);
  },
);
