import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadTeam } from "../../src/team/load.ts";
import { changesBetween, fingerprintOf } from "../../src/team/reload/fingerprint.ts";
import { folder, teamFile } from "../support/teams.ts";

const MAIN = `
  import type { Shape } from "./types.ts";
  import { a } from "./lib/a.js";
  import data from "./data.json" with { type: "json" };
  import "#mapped";
  import "dep";
  // import "./commented.ts";
  const text: string = 'import "./quoted.ts"';
  export default async () => (await import("./lazy")).b + require("./old.cjs");`;

test("an edit counts for the agents whose code, settings or variables it is in, and for no other", async () => {
  const scripts = ["types.ts", "commented.ts", "quoted.ts", "lazy/index.ts", "old.cjs", "mapped.js", "lib/deep.ts"];
  const dir = folder({
    ...Object.fromEntries([...scripts, "tools.ts", "node_modules/dep/index.js", "out.txt"].map((name) => [name, ""])),
    "main.ts": MAIN,
    "lib/a.ts": 'export * from "./deep.ts"; import "../main.ts";',
    "data.json": "{}",
    "package.json": '{ "imports": { "#mapped": "./mapped.js" } }',
    "node_modules/dep/package.json": '{ "name": "dep", "version": "1.0.0" }',
    ".env": "UNUSED=1\nREGION=1",
    "team.yaml": teamFile(
      {
        own: { run: "./main.ts", with: { log: "./out.txt" } },
        clerk: { role: "assistant", tools: ["./tools.ts"], env: ["REGION"] },
      },
      { clients: { alice: { token: "a" } } },
    ),
  });
  const read = async () => fingerprintOf(await loadTeam(join(dir, "team.yaml"), { environment: {} }));
  async function changedBy(edit: () => void): Promise<string> {
    const before = await read();
    edit();
    return changesBetween(before, await read())
      .map(({ agent, parts }) => `${agent} ${parts}`)
      .join();
  }
  const touched = (name: string) => changedBy(() => appendFileSync(join(dir, name), "\n"));
  const edited = (name: string, old: string, next: string) =>
    changedBy(() => writeFileSync(join(dir, name), readFileSync(join(dir, name), "utf8").replace(old, next)));

  for (const name of [
    "lib/deep.ts",
    "data.json",
    "lazy/index.ts",
    "old.cjs",
    "mapped.js",
    "node_modules/dep/package.json",
  ])
    expect(await touched(name), name).toBe("own code");
  for (const name of ["types.ts", "commented.ts", "quoted.ts", "out.txt"]) expect(await touched(name), name).toBe("");
  expect(await touched("tools.ts")).toBe("clerk code");
  expect(await edited("team.yaml", "version", "# A comment.\nversion")).toBe("");
  expect(await edited(".env", "UNUSED=1", "UNUSED=2")).toBe("");
  expect(await edited(".env", "REGION=1", "REGION=2")).toBe("clerk settings");
});

test("two clients share no token of their lists, and a list is not empty", async () => {
  const load = (clients: object) =>
    loadTeam(join(folder({ "team.yaml": teamFile({ desk: { role: "assistant" } }, { clients }) }), "team.yaml"));
  await expect(load({ alice: { token: ["a", "b"] }, bob: { token: ["c", "b"] } })).rejects.toThrow(/from alice/);
  await expect(load({ alice: { token: [] } })).rejects.toThrow(/clients\.alice\.token/);
  await expect(load({ alice: { token: ["a", "a"] } })).resolves.toBeDefined();
});
