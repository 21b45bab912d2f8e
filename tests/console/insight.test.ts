import { readFileSync } from "node:fs";
import { unzipSync } from "fflate";
import type { Locator } from "playwright-core";
import { describe, expect, test } from "vitest";
import { noBrowser } from "../support/browser.ts";
import { cli } from "../support/cli.ts";
import { rpc, userMessage } from "../support/teams.ts";
import { ask, CLIENTS, expectClean, expectState, expectText, press, region, rows, up } from "./console.ts";
import { api, clerk, signedIn } from "./insight.ts";
import { byKeyboard, runOf } from "./run-view.ts";

async function downloaded(button: Locator): Promise<Buffer> {
  const [download] = await Promise.all([button.page().waitForEvent("download"), press(button)]);
  return readFileSync(await download.path());
}

describe.skipIf(noBrowser)("the console", () => {
  test("an autopilot's board shows each item's state and cost, why it stopped and its audit, and goes on", async () => {
    const { server, settings } = await clerk();
    const pilot = { role: "autopilot", calls: ["clerk"], stop: { items: 3 }, attempts: 1 };
    const files = { "policy.yaml": "rules: [{ risk: read, then: allow }]" };
    const { url, dir } = await up(
      { pilot, clerk: settings },
      { settings: { ...CLIENTS, policy: "./policy.yaml" }, files },
    );
    const visited = await signedIn(url, "second");
    const { page } = visited;
    const board = region(page, "Board");
    const items = board.getByRole("listitem");
    const titles = ["Refund order 7", "Fail on purpose", ...Array.from({ length: 98 }, (_, at) => `Order ${at + 3}`)];
    await ask(page, titles.map((title) => `- ${title}`).join("\n"));

    // The item that waits steps aside, and is charged for its calls though they come after those of the next.
    await expectText(items.first(), "waits for you to approve: Refund order 1042");
    await expectText(board, "1 of 100 items are done");
    await byKeyboard(page.getByRole("button", { name: "Approve", exact: true }));
    await expectState(page, "Completed");
    await expectText(board, "Stopped at its limit of items");
    const costOf = (requests: any[], replyTokens: number): string => {
      const sent = requests.reduce((sum, { messages }) => sum + Math.ceil(JSON.stringify(messages).length / 4), 0);
      return `$${((sent * 100 + replyTokens * 200) / 1e6).toFixed(4)}`;
    };
    expect((await items.allInnerTexts()).slice(0, 4)).toEqual([
      expect.stringContaining(costOf(server.requests.slice(3), 7)),
      expect.stringMatching(/The search at the archive failed\.$/),
      expect.stringContaining(costOf(server.requests.slice(0, 3), 7)),
      expect.stringMatching(/Order 4\s+Not started$/),
    ]);
    expect(await items.count()).toBeLessThan(60);
    await expectClean(visited);

    await byKeyboard(board.getByRole("button", { name: "Failed 1" }));
    await expect.poll(() => items.count()).toBe(1);
    await press(items.getByRole("button"));
    await expectText(page.getByRole("dialog"), "search_failed");
    await expectClean(visited);
    await page.keyboard.press("Escape");

    const first = runOf(page);
    await byKeyboard(board.getByRole("button", { name: "All 100" }));
    await press(board.getByRole("button", { name: "Go past the items" }));
    await press(page.getByRole("button", { name: "Audit" }));
    await expectText(region(page, "Decisions"), "policy.yaml");
    await expectText(region(page, "Approvals"), "Approved · second");
    await expectClean(visited);
    const audit = JSON.parse(String(await downloaded(page.getByRole("button", { name: "Download JSON" }))));
    expect(audit).toEqual((await cli(dir, ["show", first, "--audit", "--json"])).json);
    expect((await api(url, "first", `runs/${first}/audit`)).status).toBe(404);
    await page.keyboard.press("Escape");

    await byKeyboard(page.getByRole("button", { name: "Go on" }));
    await expectText(board, "5 of 100 items are done");
    // This run takes up the failed item too, which fails again.
    const { json } = await cli(dir, ["ask", "--continue", runOf(page), "--json"]);
    expect([json.text.split("\n")[0], json.warnings]).toEqual(["7 of 100 items are done.", []]);
  });

  test("a model call opens to its prompt for its owner alone, runs again from there, and becomes a case", async () => {
    const { server, settings } = await clerk();
    const { url, dir } = await up({ clerk: settings }, { settings: CLIENTS });
    const visited = await signedIn(url, "second");
    const { page, requests } = visited;
    const dialog = page.getByRole("dialog");
    const calls = rows(page, "Timeline").getByRole("button", { name: /openai\/scripted/ });
    await ask(page, "Is *overtime* paid?");
    await expectState(page, "Completed");
    const first = runOf(page);

    await press(calls.nth(1));
    await expectText(dialog, '"total": "30*20*15"');
    expect(await dialog.innerText()).toMatch(
      /1 tool offered\s+find_order\s+System\s+Only an admin.*Is \*overtime\* paid\?.*find_order \{"number":"7"\}.*Reply\s+Draft\./s,
    );
    await expectClean(visited);
    await page.setViewportSize({ width: 390, height: 844 });
    expect(await dialog.isVisible()).toBe(true);
    await page.setViewportSize({ width: 1440, height: 900 });
    const path = requests.findLast((address) => address.includes("/calls/"))?.replace(/.*\/api\//, "") ?? "";
    expect(await (await api(url, "second", path)).text()).not.toContain("house rules");
    for (const asked of [path, `runs/${first}/case`]) expect((await api(url, "first", asked)).status).toBe(404);

    // An admin reads the system message of their own run, and cannot name someone else's call under it.
    const asAdmin = { authorization: "Bearer first-token" };
    const parts = [{ text: "Check this" }, { raw: btoa("a,b"), filename: "../hours.csv" }];
    const { task } = (await rpc(`${url}/a2a`, "SendMessage", { message: userMessage("", { parts }) }, asAdmin)).result;
    const { id } = task.metadata["urn:a2a-team:v1"].timeline.find(({ type }: any) => type === "model_started");
    expect(await (await api(url, "first", `runs/${task.id}/calls/${id}`)).text()).toContain("house rules");
    expect(await (await api(url, "first", path.replace(first, task.id))).json()).toEqual({});
    const zip = unzipSync(new Uint8Array(await (await api(url, "first", `runs/${task.id}/case`)).arrayBuffer()));
    expect(Object.entries(zip).map(([name, bytes]) => [name, String(Buffer.from(bytes))])).toEqual([
      ["files/hours.csv", "a,b"],
      ["case.yaml", expect.stringContaining("- files/hours.csv")],
    ]);

    const file = await downloaded(dialog.getByRole("button", { name: "Download as an eval case" }));
    expect(String(file)).toBe((await cli(dir, ["show", first, "--case"])).stdout);
    await page.keyboard.press("Escape");
    await press(calls.nth(2));
    await press(dialog.getByRole("button", { name: "Run again from this step" }));
    await expectText(region(page, "Result"), "따로 (7)");
    expect([runOf(page) === first, server.requests.length]).toEqual([false, 7]);

    await page.getByRole("searchbox").fill("연차 überstunden OVERTIME (3)");
    await expect.poll(() => rows(page, "Runs").allInnerTexts()).toEqual([expect.stringContaining("연차는 따로 (3)")]);
    await expectClean(visited);
    await page.getByRole("searchbox").fill("überstunden check");
    await page.getByText("No run matches").waitFor();
    const found = (await cli(dir, ["runs", "--search", "überstunden check", "--json"])).json;
    expect(found.map(({ run }: any) => run)).toEqual([task.id]);
  });

  test("a person sees their quota, rates and erases a run, and an admin sees the cost and the questions", async () => {
    const { settings } = await clerk();
    const second = { ...CLIENTS.clients.second, quota: { cost_usd: 2, per: "month" } };
    const { url, dir } = await up({ clerk: settings }, { settings: { clients: { ...CLIENTS.clients, second } } });
    const visited = await signedIn(url, "second");
    const { page } = visited;
    await expectText(region(page, "Your quota"), "$2.00 of $2.00 left");
    await ask(page, "Who parks where?");
    await expectState(page, "Completed");
    await page.getByRole("button", { name: "New conversation" }).click();
    await ask(page, "Is overtime paid?");
    await expectText(region(page, "Your quota"), "$1.98 of $2.00 left");
    const rated = runOf(page);

    await byKeyboard(page.getByRole("button", { name: "Bad answer" }));
    await press(page.getByLabel("What was wrong?"));
    await page.keyboard.type("In German!\n");
    await page.getByRole("button", { name: "Saved" }).waitFor();
    await expectClean(visited);
    expect(await page.getByRole("link", { name: "Usage" }).count()).toBe(0);
    for (const path of ["usage?since=2020-01-01", "questions?list=down&since=2020-01-01"])
      expect((await api(url, "second", path)).status).toBe(403);
    for (const init of [{}, { method: "PUT", body: '{"rating":"up"}' }])
      expect((await api(url, "first", `runs/${rated}/rating`, init)).status).toBe(404);

    const admin = await signedIn(url, "first");
    const figure = (name: string): Locator => admin.page.getByRole("figure", { name });
    expect(await region(admin.page, "Your quota").count()).toBe(0);
    await press(admin.page.getByRole("link", { name: "Usage" }));
    const [{ costUsd }] = (await cli(dir, ["usage", "--by", "person", "--json"])).json;
    for (const name of ["Cost by day", "Cost by person", "Cost by agent"])
      await expectText(figure(name), `$${costUsd.toFixed(3)}`);
    expect(await figure("Cost by person").innerText()).toMatch(/second\s+2 runs/);
    await expectText(region(admin.page, "Questions with no answer"), "Who parks where?");
    await expectText(region(admin.page, "Answers rated down"), "In German!");
    await expectClean(admin);
    expect(await (await api(url, "first", "questions?list=down&since=2020-01-01")).text()).not.toContain("bezahlt");

    await byKeyboard(page.getByRole("button", { name: "Erase this run" }));
    await expectText(page.getByRole("dialog"), "Is overtime paid?");
    await expectClean(visited);
    await press(page.getByRole("button", { name: "Erase 1 run" }));
    await page.waitForURL(`${url}/#/`);
    await expect.poll(() => rows(page, "Runs").allInnerTexts()).toEqual([expect.stringContaining("Who parks")]);
    await expectText(region(page, "Your quota"), "$1.98 of");
    await page.getByRole("searchbox").fill("bezahlt");
    await page.getByText("No run matches").waitFor();
    expect(await (await api(url, "first", "questions?list=down&since=2020-01-01")).json()).toEqual({ questions: [] });

    await page.getByRole("button", { name: "한국어" }).click();
    await ask(page, "Fail now");
    await expect
      .poll(() => region(page, "결과").getByRole("alert").innerText())
      .toMatch(/^웹 검색이 실패했습니다\.\s+The search at the archive failed\.\s+search_failed$/);
  });
});
