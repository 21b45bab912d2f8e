import axe from "axe-core";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { afterAll, onTestFinished } from "vitest";
import { CHROMIUM, launchChromium } from "./chromium.ts";
import { missing } from "./tools.ts";

/** For `test.skipIf`. */
export const noBrowser = missing("chromium", CHROMIUM !== "");

let browser: Promise<Browser> | undefined;
afterAll(async () => (await browser)?.close());

export interface Visit {
  page: Page;
  /** Uncaught exceptions, and errors in the browser's console. */
  errors: string[];
  /** The address of every request that the page made. */
  requests: string[];
}

/** Opens a page in a fresh profile of the test file's one Chromium, and closes it when the test ends. */
export async function visit(url: string, options: BrowserContextOptions = {}): Promise<Visit> {
  browser ??= launchChromium();
  const defaults = { viewport: { width: 1440, height: 900 }, locale: "en-US", reducedMotion: "reduce" } as const;
  const context = await (await browser).newContext({ ...defaults, ...options });
  onTestFinished(() => context.close());
  context.setDefaultTimeout(60_000);
  const page = await context.newPage();
  const errors: string[] = [];
  const requests: string[] = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(url);
  return { page, errors, requests };
}

/** What axe finds on the page as it is now. */
export async function accessibilityFaults(page: Page): Promise<string[]> {
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>("axe.run({ resultTypes: ['violations'] })");
  return violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html.slice(0, 160)} ${node.failureSummary}`),
  );
}
