import { fileURLToPath } from "node:url";
import type { Locator, Page } from "playwright-core";
import { expect } from "vitest";
import { accessibilityFaults, type Visit } from "../support/browser.ts";
import { running } from "../support/cli.ts";
import { folder, freePorts, rpc, teamFile, userMessage } from "../support/teams.ts";

function agentFile(name: string): string {
  return fileURLToPath(new URL(`agents/${name}.ts`, import.meta.url));
}

export const PAIR = { lead: { run: agentFile("lead"), calls: ["worker"] }, worker: { run: agentFile("worker") } };

export const CLERK = { run: agentFile("clerk") };

export const CLIENTS = { clients: { first: { token: "first-token", admin: true }, second: { token: "second-token" } } };

interface Options {
  settings?: object;
  files?: Parameters<typeof folder>[0];
  processes?: boolean;
  env?: Record<string, string>;
}

/** Runs `up` on free ports until the test ends. */
export async function up(agents: Record<string, object> = PAIR, { settings, files, processes, env }: Options = {}) {
  const port = await freePorts();
  const dir = folder({ ...files, "team.yaml": teamFile(agents, { port, ...settings }) });
  const started = await running(dir, processes ? ["up"] : ["up", "--single-process"], env);
  return { dir, port, started, url: `http://127.0.0.1:${port}` };
}

export async function ask(page: Page, text: string): Promise<void> {
  const before = page.url();
  await page.locator("#composer").fill(text);
  // Enter does nothing while the last action, such as a cancel, is still on its way.
  await page.locator("form:has(#composer) button[type=submit]:enabled").waitFor();
  await page.keyboard.press("Enter");
  await page.waitForURL((url) => url.href !== before);
}

export async function signIn(page: Page, token: string): Promise<void> {
  await page.locator("[name=token]").fill(token);
  await page.keyboard.press("Enter");
}

export function region(page: Page, name: string): Locator {
  return page.getByRole("region", { name, exact: true });
}

export function rows(page: Page, list: "Runs" | "Timeline"): Locator {
  return page.getByRole("list", { name: list }).getByRole("listitem");
}

export async function expectText(locator: Locator, text: string): Promise<void> {
  await expect.poll(() => locator.innerText()).toContain(text);
}

export function expectState(page: Page, state: string): Promise<void> {
  return expectText(region(page, "Result").getByRole("status").first(), state);
}

/** No error in the browser's console, no finding of axe, and no request to anywhere else. */
export async function expectClean({ page, errors, requests }: Visit): Promise<void> {
  expect(errors).toEqual([]);
  expect(await accessibilityFaults(page)).toEqual([]);
  expect(requests.filter((url) => !url.startsWith(new URL(page.url()).origin))).toEqual([]);
}

/** Reaches a control with Tab alone, and presses Enter on it. */
export async function press(control: Locator): Promise<void> {
  const { keyboard } = control.page();
  for (let stops = 0; !(await control.evaluate((element) => element.matches(":focus"))); stops += 1) {
    expect(stops, "Tab does not reach it").toBeLessThan(100);
    await keyboard.press("Tab");
  }
  await keyboard.press("Enter");
}

export function button(within: Page | Locator, name: string): Locator {
  return within.getByRole("button", { name, exact: true });
}

/** Sends a request as a client, and gives its run without waiting for the end. */
export async function start(url: string, token: string, text: string): Promise<string> {
  const params = { message: userMessage(text), configuration: { returnImmediately: true } };
  return (await rpc(`${url}/a2a`, "SendMessage", params, { authorization: `Bearer ${token}` })).result.task.id;
}
