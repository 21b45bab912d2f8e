import { readFileSync } from "node:fs";
import { expect, test } from "vitest";

test("the command line loads the runtime only for a command that needs it", () => {
  const loaded = [...readFileSync("dist/cli.js", "utf8").matchAll(/from"\.\/chunks\/(\w+)-/g)].map(([, name]) => name);
  expect(loaded).toContain("basics");
  expect(loaded.filter((name) => name === "runtime" || name === "settings")).toEqual([]);
});
