import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { noBrowser, visit } from "../support/browser.ts";
import { cli } from "../support/cli.ts";
import { rpc, userMessage } from "../support/teams.ts";
import { ask, CLIENTS, expectClean, expectState, expectText, PAIR, region, rows, signIn, up } from "./console.ts";

describe.skipIf(noBrowser)("the console", () => {
  test("an approval and a question appear in place, and resume the run", async () => {
    const { url, dir } = await up();
    const visited = await visit(url, { colorScheme: "dark" });
    const { page } = visited;
    const result = region(page, "Result");
    await ask(page, "refund");
    await expectText(page.getByRole("form", { name: "Your approval is needed" }), '"amount": 59');
    expect(await page.locator("[data-agent=worker]").getAttribute("data-state")).toBe("input-required");
    await expectClean(visited);
    await page.getByRole("button", { name: "Approve" }).click();
    await expectText(result, "Refunded.");

    await ask(page, "refund");
    await page.getByRole("button", { name: "Decline" }).click();
    await expectText(result, "Not refunded.");

    await ask(page, "book");
    await page.getByLabel("Your answer").fill("부산");
    await page.keyboard.press("Enter");
    await expectText(result, "Booked 부산.");
    expect(await result.innerText()).toMatch(/Which city\?\s+부산/);

    await ask(page, "book");
    await expectState(page, "Needs you");
    await cli(dir, ["ask", "--continue", page.url().split("/").at(-1)!, "Jeju"]);
    await expectText(result, "Booked Jeju.");
    expect(visited.errors).toEqual([]);
  });

  test("a conversation begun on the command line goes on here, with an attachment, and Enter waits for Hangul", async () => {
    const { url, dir } = await up();
    const visited = await visit(url);
    const { page } = visited;
    await expectText(region(page, "Requests"), "No runs yet");
    await cli(dir, ["ask", "hello"]);
    await page.getByRole("link", { name: /hello/ }).click();
    await expectText(region(page, "Result"), "Turn 1: hello");

    await page
      .getByLabel("Attach files")
      .setInputFiles({ name: "메모.txt", mimeType: "", buffer: Buffer.from("내용") });
    await page.locator("#composer").focus();
    const browser = await page.context().newCDPSession(page);
    await browser.send("Input.imeSetComposition", { text: "안", selectionStart: 1, selectionEnd: 1 });
    await browser.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 229 });
    await browser.send("Input.insertText", { text: "안녕" });
    await page.keyboard.press("Enter");
    await expectText(region(page, "Result"), "Turn 2: 안녕 메모.txt=내용");
    await expect.poll(() => rows(page, "Runs").count()).toBe(2);

    await rows(page, "Timeline").filter({ hasText: "worker" }).getByRole("button").click();
    await expectText(page.getByRole("dialog"), '"role": "ROLE_USER"');
    await expectClean(visited);
  });

  test("a reload or a dropped connection loses and doubles nothing, and cancel reaches every agent", async () => {
    const { url, dir } = await up();
    const visited = await visit(url);
    const { page } = visited;
    const answer = page.getByRole("article");
    await ask(page, `wait ${join(dir, "never")}`);
    await expectText(answer, "First half.");
    await page.getByRole("button", { name: "Cancel run" }).click();
    await expectState(page, "Canceled");
    await expect.poll(() => page.locator("[data-agent=worker]").getAttribute("data-state")).toBe("canceled");

    await ask(page, `wait ${join(dir, "go")}`);
    await expectState(page, "Working");
    await page.reload();
    await expectText(answer, "First half.");
    await expectClean(visited);

    await page.context().setOffline(true);
    await page.evaluate("stop()");
    await expectText(region(page, "Result"), "Reconnecting");
    writeFileSync(join(dir, "go"), "");
    await page.context().setOffline(false);
    await expectState(page, "Completed");
    await expect.poll(() => answer.innerText()).toBe("First half. Second half.");
    const lines = await rows(page, "Timeline").allInnerTexts();
    expect(lines.slice(2)).toEqual(["Started", "Finished"]);
    expect((await cli(dir, ["runs", "--json"])).json).toHaveLength(2);
  });

  test("a request whose acceptance was lost starts no second run, even after a reload", async () => {
    const { url } = await up();
    const { page } = await visit(url);
    let arrived = 0;
    await page.route("**/a2a", async (route) => {
      if (route.request().postDataJSON().method !== "SendMessage" || arrived > 0) return route.continue();
      await route.fetch();
      arrived += 1;
    });
    await page.locator("#composer").fill("once");
    await page.keyboard.press("Enter");
    await expect.poll(() => arrived).toBe(1);
    await page.reload();
    await page.getByRole("button", { name: "Send", exact: true }).click();
    await expectText(region(page, "Result"), "Turn 1: once");
    expect((await rpc(`${url}/a2a`, "ListTasks", {})).result.totalSize).toBe(1);
  });

  test("a run outlives the killing of its agents, and the team page counts the restarts", async () => {
    const { url, dir } = await up(PAIR, { processes: true });
    const visited = await visit(url);
    const { page } = visited;
    await ask(page, `wait ${join(dir, "go")}`);
    await expectText(page.getByRole("article"), "First half.");
    const { json: status } = await cli(dir, ["status", "--json"]);
    for (const { pid } of status) process.kill(pid, "SIGKILL");
    writeFileSync(join(dir, "go"), "");
    await expectState(page, "Completed");
    await expect.poll(() => page.getByRole("article").innerText()).toBe("First half. Second half.");
    expect(await rows(page, "Timeline").filter({ hasText: "Started" }).count()).toBe(1);

    await ask(page, "fail");
    await expectState(page, "Failed");
    await page.getByRole("link", { name: "Team" }).click();
    const worker = page.getByRole("article", { name: "worker" });
    await expect.poll(() => worker.innerText()).toMatch(/Up.*1 restart.*Completed\s+1\s+Failed\s+1/s);
    await expect.poll(() => page.getByRole("figure", { name: "Failures" }).innerText()).toMatch(/^Failures\s+1\s/);
    await expectClean(visited);
  });

  test("a second person sees nothing of the first", async () => {
    const { url } = await up(PAIR, { settings: CLIENTS });
    const visited = await visit(url);
    const { page } = visited;
    await signIn(page, "a guess");
    await expectText(page.getByRole("alert"), "not one of this team's");
    await expectClean(visited);
    await signIn(page, "first-token");
    await ask(page, "my salary");
    await expectText(region(page, "Result"), "Turn 1: my salary");
    const address = page.url();
    await page.locator("#composer").fill("an unsent salary question");

    await page.getByRole("button", { name: "Sign out" }).click();
    await signIn(page, "second-token");
    await expectText(region(page, "Requests"), "No runs yet");
    await page.goto(address);
    await expectText(region(page, "Result"), "There is no such run");
    expect(await page.content()).not.toContain("salary");
    await expectClean(visited);
  });

  test("long lists render only what is in view, and page and search to their ends", async () => {
    const { url } = await up({ worker: PAIR.worker });
    const send = (text: string) => rpc(`${url}/a2a`, "SendMessage", { message: userMessage(text) });
    await send("the very first");
    await Promise.all(Array.from({ length: 160 }, (_, number) => send(`request ${number}`)));
    const { page, errors } = await visit(url);
    const scrollDown = (list: "Runs" | "Timeline") => async () => {
      await page
        .getByRole("list", { name: list })
        .locator("..")
        .evaluate((box) => box.scrollTo(0, 1e7));
      return rows(page, list).last().innerText();
    };
    await expect.poll(scrollDown("Runs")).toContain("the very first");
    expect(await rows(page, "Runs").count()).toBeLessThan(60);
    await page.getByRole("searchbox").fill("REQUEST 159");
    await expect.poll(() => rows(page, "Runs").allInnerTexts()).toEqual([expect.stringContaining("request 159")]);

    await page.getByRole("button", { name: "New conversation" }).focus();
    await page.keyboard.press("Shift+Tab");
    await page.keyboard.press("Enter");
    expect(await page.evaluate("document.activeElement.id")).toBe("composer");

    await ask(page, "flood 5000");
    await expectState(page, "Completed");
    await expect.poll(scrollDown("Timeline")).toBe("Line 5000");
    expect(await rows(page, "Timeline").count()).toBeLessThan(80);
    expect(errors).toEqual([]);
  });

  test("on a phone, in Korean, each column is a tab and nothing overflows", async () => {
    const skills = [{ id: "refund", examples: ["refund an order", "refund 주문 환불"] }];
    const { url } = await up({ ...PAIR, worker: { ...PAIR.worker, skills } });
    const visited = await visit(url, { viewport: { width: 390, height: 844 }, locale: "ko-KR" });
    const { page } = visited;
    await page
      .getByRole("button", { name: /^refund/ })
      .first()
      .click();
    expect(await page.locator("#composer").inputValue()).toBe("refund 주문 환불");
    await page.keyboard.press("Enter");
    await page.getByRole("button", { name: "승인", exact: true }).click();
    await expectText(region(page, "결과"), "Refunded.");
    await page.getByRole("button", { name: "진행 과정" }).click();
    await expectText(page.getByRole("list", { name: "타임라인" }), "Refund order 1042");
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(390);
    await expectClean(visited);

    await page.getByRole("button", { name: "English" }).click();
    await page.getByRole("button", { name: "Use the dark theme" }).click();
    await page.reload();
    await expectState(page, "Completed");
    expect(await page.locator("html").getAttribute("data-theme")).toBe("dark");
  });
});
