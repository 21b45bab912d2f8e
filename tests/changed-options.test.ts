import { expect, test } from "vitest";
import { scriptedModel } from "../src/testing.ts";
import { submit } from "./scale/backends.ts";
import { folder, rpc, team } from "./support/teams.ts";

const files = { "docs/leave.md": "Annual leave is 18 days.", "memo.md": "# Memo\n\n{{findings}}" };
const PASS = { data: { pass: true, summary: "Fine.", findings: [] } };

test.for([
  [{ role: "docs", folder: "./docs" }, { instruction: "Be brief" }, "Be brief", ["18 days [1]."]],
  [{ role: "report" }, { instruction: "Be brief" }, "Be brief", ["# Leave"]],
  [
    { role: "report" },
    { templates: { memo: "./memo.md" }, template: "memo" },
    "Research report|Background",
    ["# Leave"],
  ],
  [{ role: "reviewer", checks: ["rubric"] }, { checks: ["syntax", { rubric: "Be brief" }] }, "Be brief", [PASS, PASS]],
] as const)(
  "a run of %j that is in flight finishes after a restart with %j",
  async ([agent, change, told, replies]) => {
    const stateDir = folder();
    let isAsked = false;
    const silent = { ...scriptedModel([]), complete: () => new Promise<never>(() => (isAsked = true)) };
    const first = await team({ solo: agent }, {}, { stateDir, files, model: silent });
    const id = await submit(first.url(), "Annual leave: how many days is annual leave?");
    await expect.poll(() => isAsked).toBe(true);
    await first.stop();

    const model = scriptedModel(replies);
    const { url } = await team({ solo: { ...agent, ...change } }, {}, { stateDir, files, model });
    await expect
      .poll(async () => (await rpc(url(), "GetTask", { id })).result.status.state)
      .toBe("TASK_STATE_COMPLETED");
    expect(JSON.stringify(model.prompts.at(-1))).toMatch(new RegExp(told));
  },
);
