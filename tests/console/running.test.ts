import { describe, expect, test } from "vitest";
import { noBrowser, visit } from "../support/browser.ts";
import { running } from "../support/cli.ts";
import { ask, button, CLERK, expectClean, expectText, press, region, rows, signIn, start, up } from "./console.ts";

const clients = {
  first: { token: "first-token", admin: true, groups: ["finance"] },
  second: { token: "second-token" },
};

describe.skipIf(noBrowser)("running a team from the console", () => {
  test("approvals, waits, triggers and memory, each for its own person", async () => {
    const triggers = { yearly: { cron: "0 9 1 1 *", timezone: "Asia/Seoul", as: "second", text: "the report" } };
    const { url } = await up(
      { clerk: { ...CLERK, calls: ["inner"] }, inner: CLERK },
      { settings: { clients, triggers } },
    );
    const [approver, asker] = [await visit(url), await visit(url)];
    const [first, second] = [approver.page, asker.page];
    await Promise.all([signIn(first, "first-token"), signIn(second, "second-token")]);
    const inbox = first.getByRole("link", { name: /^Approvals/ });

    for (const [request, said] of [
      ["sleep", /asleep\.\s+Goes on .*\(in 3 days\)/],
      ["await paid", /the event “paid”\.\s+No deadline/],
      ["via inner refund 7", /the group “finance” to approve “Refund order 7”\.\s+Deadline .*\(in 3 days\)/],
    ] as const) {
      expect(await inbox.count()).toBe(0);
      await second.goto(`${url}/#/runs/${await start(url, "second-token", request)}`);
      await expect.poll(() => region(second, "Result").innerText()).toMatch(said);
    }
    const waits = rows(second, "Runs").getByRole("img", { name: "Waiting" });
    await expect.poll(() => waits.count()).toBe(3);
    expect(await region(second, "Requests").innerText()).not.toContain("Working");
    await start(url, "first-token", "refund of my own");
    await start(url, "second-token", "refund 8");
    await expect.poll(() => inbox.innerText()).toMatch(/Approvals\s+2/);
    await press(inbox);
    const card = first.getByRole("article", { name: "Refund order 7" });
    await expect
      .poll(() => card.innerText())
      .toMatch(/<b>ACME<\/b>.*Asked by\s+second\s+Agent\s+inner.*\(in 3 days\)/s);
    await expectClean(approver);
    await first.route("**/approvals/apr_*", (route) => route.abort(), { times: 1 });
    await press(button(card, "Approve"));
    await expectText(card.getByRole("alert"), "The team cannot be reached");
    await card.getByRole("alert").waitFor({ state: "detached" });
    approver.errors.length = 0;
    await press(button(card, "Approve"));
    await expectText(region(second, "Result"), "Refunded.");
    await expect.poll(() => waits.count()).toBe(3);
    await press(button(first.getByRole("article", { name: "Refund order 8" }), "Decline"));
    await expect
      .poll(() => region(first, "Decided").innerText())
      .toMatch(/order 8\s+Declined by first.*order 7\s+Approved by first/s);
    expect(await inbox.innerText()).toBe("Approvals");
    expect(await second.getByRole("link", { name: /^Approvals/ }).count()).toBe(0);
    await expectClean(approver);

    await Promise.all([first, second].map((page) => page.goto(`${url}/#/team`)));
    const trigger = (page: typeof first) => page.getByRole("article", { name: "yearly" });
    await expect.poll(() => trigger(first).innerText()).toMatch(/None on record\s+Next run\s+(Jan 1|Dec 31)/);
    await press(button(trigger(first), "Run now"));
    await press(button(first.getByRole("dialog"), "Run now"));
    await trigger(first).getByRole("img", { name: "Completed" }).waitFor();
    await trigger(second).getByRole("link").waitFor();
    expect([await trigger(first).getByRole("link").count(), await button(second, "Run now").count()]).toEqual([0, 0]);
    await expect.poll(() => second.getByRole("figure", { name: "Runs" }).innerText()).toMatch(/^Runs\s+5\s/);

    for (const request of ["remember seat aisle", "via inner remember meal vegan"])
      await start(url, "second-token", request);
    const memory = region(second, "What is remembered of you");
    await expect.poll(() => memory.innerText()).toMatch(/seat aisle.*meal vegan/s);
    expect(await first.locator("main").innerText()).not.toContain("remembered");
    await expectClean(asker);
    await press(button(memory, "Erase seat"));
    await press(button(second.getByRole("dialog"), "Erase"));
    await expect.poll(() => memory.getByRole("listitem").allInnerTexts()).toEqual([expect.stringContaining("vegan")]);
    await press(button(memory, "Erase all"));
    await press(button(second.getByRole("dialog"), "Erase"));
    await memory.waitFor({ state: "detached" });
  });

  test("a trigger's run at another agent opens for its owner, who can answer it, and for nobody else", async () => {
    const triggers = {
      trip: { cron: "0 9 1 1 *", as: "second", to: "inner", text: "book" },
      nap: { cron: "0 9 1 1 *", as: "second", to: "inner", text: "sleep" },
    };
    const { url } = await up({ clerk: CLERK, inner: CLERK }, { settings: { clients, triggers } });
    const admin = { authorization: "Bearer first-token" };
    for (const name of Object.keys(triggers))
      await fetch(`${url}/api/agents/inner/triggers/${name}`, { method: "POST", headers: admin, body: "{}" });
    const { page } = await visit(`${url}/#/team`);
    await signIn(page, "second-token");
    await page.getByRole("article", { name: "nap" }).getByRole("img", { name: "Waiting" }).waitFor();
    await page.getByRole("article", { name: "trip" }).getByRole("link").click();
    await page.getByLabel("Your answer").fill("Jeju");
    await page.keyboard.press("Enter");
    await expectText(region(page, "Result"), "Booked Jeju.");
    const id = page.url().split("/").at(-1);
    const audit = (token: string) =>
      fetch(`${url}/api/runs/${id}/audit`, { headers: { authorization: `Bearer ${token}` } });
    expect([(await audit("second-token")).status, (await audit("first-token")).status]).toEqual([200, 404]);
  });

  test("an idle page asks nothing, a reload drops nothing unsaid, and a team that is back is no error", async () => {
    const { url, dir, started } = await up({ clerk: CLERK }, { settings: { clients } });
    const { page, requests } = await visit(url);
    await signIn(page, "first-token");
    await expectText(region(page, "Requests"), "No runs yet");
    const count = (path: string): number => requests.filter((address) => address.endsWith(path)).length;
    const poll = () => page.waitForResponse("**/api/news");
    await poll();
    await poll();
    const before = count("/a2a");
    for (const text of ["one", "two"]) await start(url, "second-token", text).then(poll);
    expect(count("/a2a")).toBe(before);

    await ask(page, "book");
    await page.getByLabel("Your answer").fill("Bus");
    await page
      .getByLabel("Attach files")
      .setInputFiles({ name: "plan.txt", mimeType: "text/plain", buffer: Buffer.from("x") });
    await page.reload();
    await expectText(region(page, "Requests"), "Attach again: plan.txt");
    expect(await page.getByLabel("Your answer").inputValue()).toBe("Bus");
    await page.getByPlaceholder("Answer the team's question").fill("Busan");
    await page.keyboard.press("Enter");
    await expectText(region(page, "Result"), "Booked Busan.");
    expect(await rows(page, "Runs").count()).toBe(1);

    await page.setViewportSize({ width: 390, height: 844 });
    await expectText(page.getByRole("banner"), "first");
    started.child.kill();
    await started.finished;
    await press(page.getByRole("link", { name: "No connection" }));
    await expectText(page.getByRole("alert"), "The team cannot be reached");
    await running(dir, ["up", "--single-process"]);
    await expectText(page.getByRole("article", { name: "clerk" }), "Up");
    expect(await page.getByRole("alert").count()).toBe(0);

    await page.route("**/api/status", (route) =>
      route.fulfill({ json: [{ name: "clerk", health: "down", restarts: 0 }] }),
    );
    await page.getByRole("link", { name: "1 agent down" }).waitFor();
  });
});
