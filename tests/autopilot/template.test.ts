import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { scriptedModel, testTeam } from "../../src/testing.ts";
import { cli } from "../support/cli.ts";
import { folder } from "../support/teams.ts";
import { missing } from "../support/tools.ts";
import { states } from "./crew.ts";

const testOf = (name: string, claim: string): string =>
  `import assert from "node:assert";\nimport { test } from "node:test";\nimport * as cart from "./cart.js";\ntest("${name}", () => assert(${claim}));\n`;

function change(old: string, changed: string, name: string, claim: string) {
  const edit = { name: "edit", input: { path: "cart.js", old, new: changed } };
  return [
    { toolCalls: [edit, { name: "write", input: { path: `${name}.test.js`, content: testOf(name, claim) } }] },
    "Done.",
  ];
}

test.skipIf(missing("git") || missing("bwrap"))(
  "the template's backlog ends as one reviewed branch, and one deploy",
  async () => {
    const dir = folder({ "shop/mine.txt": "Someone's own folder" });
    execFileSync("git", ["init", "--quiet"], { cwd: dir });
    await cli(dir, ["init", "autopilot"]);
    expect(readdirSync(join(dir, "shop"))).toEqual(["mine.txt"]);
    const coder = scriptedModel([
      ...change(
        "line.price,",
        "line.price * line.quantity,",
        "quantity",
        "cart.total([{ price: 3, quantity: 2 }]) === 6",
      ),
      ...change(
        "/** What",
        "export const withDiscount = (amount, percent) => amount - (amount * percent) / 100;\n/** What",
        "discount",
        "cart.withDiscount(200, 10) === 180",
      ),
    ]);
    const team = await testTeam(join(dir, "team.yaml"), {}, { model: { coder } });
    onTestFinished(team.stop);
    const files = [{ name: "backlog.md", mediaType: "text/markdown", bytes: readFileSync(join(dir, "backlog.md")) }];
    const night = await team.ask({ text: "", files });
    const ends = (result: typeof night) => states(result).map((line) => line.split(": ").at(-1));
    expect(ends(night), night.text).toEqual(["done 0", "done 1", "done 1", "blocked 1", "failed 1"]);

    const morning = await team.ask("yes", { continue: night.run });
    expect(morning).toMatchObject({ state: "completed", review: "passed" });
    const { branches } = morning.data as any;
    const changed = execFileSync("git", ["diff", "--name-only", "main", branches.coder], { cwd: join(dir, "shop-2") });
    expect(String(changed)).toBe("cart.js\ndiscount.test.js\nquantity.test.js\n");
    expect(readdirSync(join(dir, "deployed"))).toEqual(["staging.tar"]);
  },
);
