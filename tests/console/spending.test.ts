import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { noBrowser, visit } from "../support/browser.ts";
import { running } from "../support/cli.ts";
import { modelServer } from "../support/model-server.ts";
import { folder, freePorts, teamFile } from "../support/teams.ts";
import { ask, expectClean, expectState, expectText, PAIR, region, rows, up } from "./console.ts";
import { byKeyboard } from "./run-view.ts";

const DOWN_MS = 3000;

const FORK = `export default async (task) => {
  await Promise.all(["left", "right"].map((peer) => task.call(peer, task.input)));
  return "Both answered.";
};`;

describe.skipIf(noBrowser)("the course of a run in the console", () => {
  test("a crash is told and is no working time, and an answered approval says what it was about", async () => {
    const port = await freePorts();
    const dir = folder({ "team.yaml": teamFile(PAIR, { port }) });
    const first = await running(dir, ["up", "--single-process"]);
    const visited = await visit(`http://127.0.0.1:${port}`);
    const { page } = visited;
    const askedAt = Date.now();
    await ask(page, `wait ${join(dir, "go")}`);
    await expectText(page.getByRole("article"), "First half.");
    first.child.kill("SIGKILL");
    await sleep(DOWN_MS);
    writeFileSync(join(dir, "go"), "");
    await running(dir, ["up", "--single-process"]);
    await expectState(page, "Completed");
    const [, amount, unit] = /Time\s+([\d.]+)(ms|s)/.exec(await region(page, "Usage").innerText()) ?? [];
    expect(Number(amount) * (unit === "s" ? 1000 : 1)).toBeLessThan(Date.now() - askedAt - DOWN_MS);
    for (const agent of ["lead", "worker"]) {
      expect(
        await rows(page, "Timeline")
          .filter({ hasText: `${agent} crashed, and resumed here` })
          .count(),
      ).toBe(1);
    }
    visited.errors.length = 0;
    await expectClean(visited);

    await ask(page, "refund");
    const result = region(page, "Result");
    await byKeyboard(result.getByRole("button", { name: "Decline" }));
    await expectText(result, "Not refunded.");
    await byKeyboard(result.getByText("Details"));
    await expect.poll(() => result.innerText()).toMatch(/Declined\s+Refund order 1042\s+Details.*"amount": 59/s);
    await expectText(page.getByRole("list", { name: "Timeline" }), "Declined: Refund order 1042");
    await expectClean(visited);
  });

  test("a branch that waits for another's budget says so, and so does a call that would pass the limit", async () => {
    let release = (): void => {};
    const released = new Promise<void>((resolve) => (release = resolve));
    const { model } = await modelServer(() => released.then(() => "Done."));
    const branch = { role: "assistant", model };
    const agents = { fork: { run: "./fork.js", calls: ["left", "right"] }, left: branch, right: branch };
    const { url } = await up(agents, { settings: { limits: { cost_usd: 0.002 } }, files: { "fork.js": FORK } });
    const visited = await visit(url);
    const { page } = visited;
    await ask(page, "Answer twice");
    await rows(page, "Timeline")
      .filter({ hasText: "Waits for budget that another call holds · limits.cost_usd" })
      .waitFor();
    await expectClean(visited);
    release();
    await expectState(page, "Completed");

    await ask(page, "A long request. ".repeat(800));
    await expect
      .poll(() => region(page, "Result").getByRole("alert").innerText())
      .toMatch(/limit of \$0\.002 \(limits\.cost_usd\) leaves no room .* about \$0\.00[3-9]\d?, with \$0\.002 left\./);
    await expectClean(visited);
  });
});
