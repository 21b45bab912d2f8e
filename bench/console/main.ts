/** `npm run bench:console`: the first load, 10,000 past runs and a run of 5,000 events, in Chromium. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { cpus, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { Page } from "playwright-core";
import { launchChromium } from "../../tests/support/chromium.ts";
import { board } from "./board.ts";
import { scroll, watch } from "./frames.ts";

const RUNS = 10_000;
const EVENTS = 5000;
const DIFF_LINES = 5000;
const SENDERS = 50;

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

async function makeRuns(url: string): Promise<void> {
  let sent = 0;
  const sender = async (): Promise<void> => {
    while (sent < RUNS) {
      const message = { messageId: `m${++sent}`, role: "ROLE_USER", parts: [{ text: `Request ${sent}.` }] };
      const response = await fetch(url, {
        method: "POST",
        headers: { "content-type": "application/json", "a2a-version": "1.0" },
        body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "SendMessage", params: { message } }),
      });
      const answer = await response.text();
      if (!answer.includes("TASK_STATE_COMPLETED")) throw new Error(answer);
    }
  };
  await Promise.all(Array.from({ length: SENDERS }, sender));
}

async function firstLoad(page: Page, url: string): Promise<void> {
  await page.goto(url, { waitUntil: "commit" });
  await page.getByText("10,000 runs").waitFor();
  const readyMs = await page.evaluate<number>("performance.now()");
  await page.waitForLoadState("networkidle");
  const sizes = await page.evaluate<number[]>(
    "performance.getEntries().filter((e) => e.initiatorType !== 'fetch').map((e) => e.transferSize ?? 0)",
  );
  const kB = sizes.reduce((sum, size) => sum + size) / 1000;
  console.log(`First load: ${kB.toFixed(1)} kB with headers; the runs are listed after ${readyMs.toFixed(0)} ms`);
}

async function pastRuns(page: Page): Promise<void> {
  await watch(page, `Page through all ${RUNS} runs`, () =>
    page.evaluate(`(async () => {
      while (!document.querySelector("[aria-posinset='${RUNS}']")) {
        document.querySelector("ol[aria-label=Runs]").parentElement.scrollTop = 1e7;
        await new Promise(requestAnimationFrame);
      }
    })()`),
  );
  await watch(page, "Scroll them", () => scroll(page, "Runs"));
  await watch(page, "Search them", async () => {
    await page.getByRole("searchbox").fill("4321. request");
    await page.getByText("1 run", { exact: true }).waitFor();
  });
  await page.getByRole("searchbox").clear();
  await watch(page, "Chart them on the team page", async () => {
    await page.locator("a[href='#/team']").click();
    await page.locator("figure").getByText("10,000").waitFor();
  });
  await page.goBack();
}

async function longRun(page: Page): Promise<void> {
  const finished = page.getByText(`Line ${EVENTS}`, { exact: true });
  await page.locator("#composer").fill(`events ${EVENTS}`);
  await watch(page, `Follow ${EVENTS} events, 500 a second`, async () => {
    await page.keyboard.press("Enter");
    await finished.waitFor();
  });
  const address = page.url();
  await page.evaluate("location.hash = '#/'");
  await watch(page, "Open that run", async () => {
    await page.goto(address);
    await page.getByText("Line 1", { exact: true }).waitFor();
  });
  await watch(page, "Scroll its timeline", () => scroll(page, "Timeline"));
}

async function longDiff(page: Page): Promise<void> {
  await page.locator("#composer").fill(`diff ${DIFF_LINES}`);
  await watch(page, `Open a diff of ${DIFF_LINES} lines`, async () => {
    await page.keyboard.press("Enter");
    await page.locator(`ol[aria-label=Changes] [aria-setsize='${DIFF_LINES}']`).first().waitFor();
  });
  await watch(page, "Scroll it", () => scroll(page, "Changes"));
}

const browser = await launchChromium();

async function withTeam(
  members: Record<string, object>,
  work: (page: Page, url: string) => Promise<void>,
): Promise<void> {
  const dir = mkdtempSync(join(tmpdir(), "a2a-bench-"));
  const port = await freePort();
  const agents: Record<string, object> = {};
  for (const [name, settings] of Object.entries(members)) agents[name] = { ...settings, port: await freePort() };
  writeFileSync(join(dir, "team.yaml"), JSON.stringify({ version: 1, name: "bench", port, agents }));
  const team = spawn(process.execPath, [resolve("dist/cli.js"), "up"], {
    cwd: dir,
    stdio: ["ignore", "ignore", "pipe"],
  });
  const ended = once(team, "exit");
  try {
    await new Promise((up, failed) => {
      team.stderr.on("data", (text) => (String(text).includes("is up") ? up(text) : process.stderr.write(text)));
      team.once("exit", () => failed(new Error("The team did not start.")));
    });
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, locale: "en-US" });
    page.setDefaultTimeout(300_000);
    await work(page, `http://127.0.0.1:${port}`);
    await page.close();
  } finally {
    team.kill("SIGINT");
    await ended;
    rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
  }
}

async function runs(page: Page, url: string): Promise<void> {
  await makeRuns(`${url}/a2a`);
  await firstLoad(page, url);
  await pastRuns(page);
  await longRun(page);
  await longDiff(page);
}

const busy = { run: resolve("bench/console/busy.mjs") };
try {
  console.log(`${cpus().length} x ${cpus()[0]?.model}, Chromium ${browser.version()} without a GPU, 1440 x 900`);
  if (process.argv[2] !== "board") await withTeam({ busy }, runs);
  await withTeam({ pilot: { role: "autopilot", calls: ["busy"] }, busy }, board);
} finally {
  await browser.close();
}
