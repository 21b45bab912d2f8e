import { describe, expect, test } from "vitest";
import { CHECKS, FIX, HARM, SHOP } from "../review/shop.ts";
import { noBrowser, visit } from "../support/browser.ts";
import { cli } from "../support/cli.ts";
import { modelServer } from "../support/model-server.ts";
import { git, repository } from "../support/repositories.ts";
import { folder } from "../support/teams.ts";
import { missing } from "../support/tools.ts";
import { ask, CLIENTS, expectClean, expectState, expectText, region, rows, signIn, up } from "./console.ts";
import { byKeyboard, downloadedZip, linesOf, runOf } from "./run-view.ts";

const CRITIC = `export default async ({ input }) => {
  const bad = input.files.some(({ bytes }) => Buffer.from(bytes).includes("BUG"));
  return { text: bad ? "It has a bug." : "It is right.", data: { outcome: bad ? "rejected" : "passed" } };
};`;

/** 23 files, of which the first has 26 kB. It and the last end in `ending`. */
function draft(ending: string): string {
  const long = Array.from({ length: 100 }, (_, at) => `value_${at}=__name__*${at}*2*1#${"-".repeat(235)}`).join("\n");
  const others = Array.from({ length: 21 }, (_, at) => `=== FILE: parts/p${at}.py ===\nsize=${at}`);
  return [`=== FILE: main.py ===\n${long}\n${ending}`, ...others, `=== FILE: z_last.py ===\n${ending}`].join("\n");
}

const never = new Promise<string>(() => {});

describe.skipIf(noBrowser)("drafts in the console", () => {
  test("of three coders the winner's rounds are shown whole, and a canceled run keeps its draft", async () => {
    let reworking = 0;
    const { model } = await modelServer(async ({ messages }) => {
      const said = JSON.stringify(messages);
      const coder = /You are (quick|careful|thorough)\./.exec(said)?.[1];
      if (!said.includes("was rejected in review")) return draft(`${coder}="BUG"`);
      reworking += 1;
      if (coder !== "careful" || said.includes("Stall")) return never;
      await expect.poll(() => reworking).toBe(3);
      return draft('careful="fixed"');
    });
    const names = ["quick", "careful", "thorough"];
    const coder = (name: string) => ({
      role: "assistant",
      model,
      instruction: `You are ${name}.`,
      review: { by: ["critic"] },
    });
    const agents = {
      manager: { role: "orchestrator", calls: names, dispatch: "all", combine: "first" },
      ...Object.fromEntries(names.map((name) => [name, coder(name)])),
      critic: { run: "./critic.js" },
    };
    const { url, dir } = await up(agents, { settings: CLIENTS, files: { "critic.js": CRITIC } });
    const visited = await visit(url);
    const { page } = visited;
    await signIn(page, "first-token");
    await ask(page, "Write the program");
    await expectState(page, "Review passed");
    expect(await linesOf(region(page, "Who competed").getByRole("listitem"))).toEqual([
      expect.stringMatching(/quick Canceled \$0\.00\d+ – \$0\.0\d+$/),
      expect.stringMatching(/careful Chosen \$0\.0\d+$/),
      expect.stringMatching(/thorough Canceled \$0\.00\d+ – \$0\.0\d+$/),
    ]);
    await expectText(page.getByRole("article").locator("pre").first(), "value_7=__name__*7*2*1");

    const files = region(page, "Files");
    const lines = files.getByRole("list", { name: "Changes" }).getByRole("listitem");
    await byKeyboard(files.getByRole("button", { name: "Changes" }));
    await expectText(files, "careful · Round 1 → Round 2");
    await expect
      .poll(async () => (await linesOf(lines)).slice(-2))
      .toEqual(['101 - careful="BUG"', '101 + careful="fixed"']);
    await expectClean(visited);
    await byKeyboard(files.getByRole("button", { name: /^z_last\.py/ }));
    await expect.poll(() => linesOf(lines)).toEqual(['1 - careful="BUG"', '1 + careful="fixed"']);
    const verified = await cli(dir, ["verify", folder(await downloadedZip(page))]);
    expect(verified.stdout, verified.stderr).toContain("holds exactly what was reviewed. Review: passed");

    const fetched = visited.requests.find((address) => address.includes("/drafts/"))!;
    for (const address of [fetched, `${url}/api/runs/${runOf(page)}/verdicts`]) {
      expect((await fetch(address, { headers: { authorization: "Bearer second-token" } })).status).toBe(404);
    }

    await page.getByRole("button", { name: "New conversation" }).click();
    await ask(page, "Stall after the first round");
    await expect.poll(() => region(page, "Review").locator("summary").count()).toBe(3);
    await expectText(region(page, "Review"), "Not yet verified");
    await page.getByRole("button", { name: "Cancel run" }).press("Enter");
    await expect.poll(() => region(page, "Review").getByText("Signature verified").count()).toBe(3);
    const last = region(page, "Last draft");
    const chooser = last.getByLabel("Whose draft");
    const authors = (await chooser.getByRole("option").allInnerTexts()).map((label) => label.split(" · ")[0]);
    expect(authors.toSorted()).toEqual(names.toSorted());
    await expectText(last.locator("pre"), `${authors[2]}="BUG"`);
    await byKeyboard(chooser, "Space");
    await chooser.locator("option:focus").waitFor({ state: "attached" });
    await page.keyboard.press("ArrowUp");
    await expectText(chooser.locator("option:focus"), authors[1]!);
    await page.keyboard.press("Enter");
    await expectText(last.locator("pre"), `${authors[1]}="BUG"`);
    await expectClean(visited);
    const canceled = await cli(dir, ["verify", folder(await downloadedZip(page))]);
    expect(canceled.stdout, canceled.stderr).toContain("holds exactly what was reviewed. Review: rejected");
    const shown = await cli(dir, ["show", runOf(page)]);
    expect(shown.stdout).toContain("critic on quick's draft 1: rejected (review; signature verified)");
  });

  test.skipIf(missing("git") || missing("bwrap"))(
    "a repository's change has its diff by round, its tests, its proof, and a branch only if it passed",
    async () => {
      const repo = repository({ ...SHOP, "옛 이름.txt": "Kept as it is.\n" });
      const { model } = await modelServer(({ messages }) => {
        if (messages.at(-1).role === "tool") return "Charge tax";
        const said = JSON.stringify(messages);
        const edits = said.includes("was rejected in review") && !said.includes("badly") ? FIX : HARM;
        const writes = Object.entries(edits).map(([path, content]) => ({ name: "write", input: { path, content } }));
        const command = "mv '옛 이름.txt' '새 이름.txt'; printf 'a\\0b' > logo.bin";
        return { toolCalls: [...writes, { name: "shell", input: { command } }] };
      });
      const { url, dir } = await up({
        coder: { role: "developer", repo, model, review: { by: ["critic"], reworks: 1 } },
        critic: { role: "reviewer", repo, checks: CHECKS },
      });
      const visited = await visit(url);
      const { page } = visited;
      await ask(page, "Fix the tax");
      await expectState(page, "Review passed");
      const command = `git switch ${git(repo, "branch", "--list", "a2a-team/*", "--format=%(refname:short)")}`;
      const facts = region(page, "Repository");
      expect(await facts.locator("code").innerText()).toBe(command);
      expect(await linesOf(facts.getByRole("row"))).toEqual([
        "Tests Passed Failed Skipped",
        "Before 1 0 0",
        "After 2 0 0",
      ]);
      await expectText(facts, "Passes with the change, and fails without its code: tax.");
      await expectText(rows(page, "Timeline").last(), "Left a branch");

      const files = region(page, "Files");
      const lines = files.getByRole("list", { name: "Changes" }).getByRole("listitem");
      await expect.poll(() => linesOf(lines)).toEqual(["1 1 price=5", "2 - tax=0", "2 + tax=1"]);
      await expectClean(visited);
      await byKeyboard(files.getByRole("button", { name: "새 이름.txt" }));
      await expectText(files, "옛 이름.txt → 새 이름.txt");
      await byKeyboard(files.getByRole("button", { name: "logo.bin" }));
      await expectText(files, "It is not text");
      await byKeyboard(files.getByLabel("Rounds to compare"), "Space");
      for (const key of ["ArrowDown", "Enter"]) await page.keyboard.press(key);
      await expect.poll(() => linesOf(lines)).toContain("1 + price=6");
      expect((await cli(dir, ["show", runOf(page)])).stdout).toContain(command);

      await page.getByRole("button", { name: "New conversation" }).click();
      await ask(page, "Fix the tax badly");
      await expectState(page, "Rejected by review");
      await expectText(facts, "No branch was made.");
      expect(await linesOf(facts.getByRole("row"))).toContain("After 1 1 0");
      await expect.poll(() => linesOf(lines)).toContain("1 + price=6");
      expect(await page.locator("main").innerText()).not.toContain("a2a-team/");
      await expectClean(visited);
    },
  );
});
