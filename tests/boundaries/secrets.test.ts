import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli } from "../support/cli.ts";
import { modelServer } from "../support/model-server.ts";
import { folder, teamFile } from "../support/teams.ts";

const SECRET = "sk-live-4f9a2c7e1b8d";

const LEAKY = `export default async (task) => {
  const secret = process.env.SERVICE_KEY;
  console.log("logged " + secret);
  task.progress("using " + secret);
  await task.step("keep", async () => secret);
  await task.generate("hi").catch((error) => task.warn(error.message));
  for (const character of "\\u001b[2J\\u001b]0;title\\u0007key " + secret + " ends in sk") {
    task.write(character);
    await new Promise((resolve) => setTimeout(resolve, 12));
  }
  if (task.input.text === "throw") throw new Error("failed with " + secret);
};`;

test("a secret reaches no output, log or store, even a character at a time, and no escape the terminal", async () => {
  const server = await modelServer(() => ({ status: 400, text: `Bad request under ${SECRET}` }));
  const agents = { leaky: { run: "./leaky.mjs", env: ["SERVICE_KEY"], model: { ...server.model, key: SECRET } } };
  const dir = folder({ "leaky.mjs": LEAKY, "team.yaml": teamFile(agents) });
  const run = (...args: string[]) => cli(dir, args, { SERVICE_KEY: SECRET });
  const [shown, failed] = await Promise.all([run("ask", "go"), run("ask", "throw", "--json")]);
  expect(shown.stdout).toContain("key [secret] ends in sk");
  expect(shown.stdout + shown.stderr).not.toContain("\u001b");
  expect(failed.json.text).toContain("key [secret] ends in sk");

  const events = await run("show", failed.json.run, "--events");
  const state = readdirSync(join(dir, ".a2a-team"), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1"));
  const everything = [...state, ...[shown, failed, events].flatMap(({ stdout, stderr }) => [stdout, stderr])].join(
    "\n",
  );
  expect(everything).toContain("failed with [secret]");
  expect(everything.includes(SECRET)).toBe(false);
});
