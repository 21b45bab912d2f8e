import { execFile } from "node:child_process";
import { cpSync, existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { folder } from "./support/teams.ts";
import { missing } from "./support/tools.ts";

// What `npm test` itself exports would point the inner npm at this project.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cache))/i.test(name)),
);

async function run(cwd: string, command: string, ...args: string[]): Promise<string> {
  return (await promisify(execFile)(command, args, { cwd, env, maxBuffer: 1e8 })).stdout;
}

async function installAndAsk(...source: string[]): Promise<string> {
  const dir = folder({ "package.json": '{ "type": "module" }' });
  await run(dir, "npm", "install", "--prefer-offline", "--no-audit", "--no-fund", ...source);
  const command = join(dir, "node_modules/.bin/a2a-team");
  await run(dir, command, "init");
  const { text, sources } = JSON.parse(
    await run(dir, command, "ask", "How many days of annual leave do I get?", "--json"),
  );
  expect(text).toContain("18 days");
  expect(sources[0]).toMatchObject({ file: "handbook.pdf", page: 2 });
  return dir;
}

test("installed from a packed file, it gives a cited answer, and its types resolve", { timeout: 600_000 }, async () => {
  const packed = folder();
  await run(".", "npm", "pack", "--ignore-scripts", "--pack-destination", packed);
  const dir = await installAndAsk(join(packed, readdirSync(packed)[0]!));
  writeFileSync(
    join(dir, "mine.ts"),
    `import type { Agent } from "a2a-team";
    import { testTeam } from "a2a-team/testing";
    // @ts-expect-error an agent cannot return a number
    export const wrong: Agent = async () => 1;
    export const team = () => testTeam("team.yaml", { lead: async (task) => task.input.text });`,
  );
  const flags = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "mine.ts"];
  expect(await run(dir, join(dir, "node_modules/.bin/tsc"), ...flags)).toBe("");
});

test.skipIf(missing("git"))(
  "installed from a git address, it builds itself and gives a cited answer",
  { timeout: 600_000 },
  async () => {
    const repository = folder();
    const files = (await run(".", "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")).split("\0");
    for (const file of files.filter((name) => name && existsSync(name))) cpSync(file, join(repository, file));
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
    await installAndAsk("--allow-git=root", `git+file://${repository}`);
  },
);
