import { readFileSync } from "node:fs";
import { strFromU8, unzipSync } from "fflate";
import type { Locator, Page } from "playwright-core";

const MAX_TABS = 80;

/** Reaches a control of the result with Tab alone, and presses a key there. */
export async function byKeyboard(control: Locator, key = "Enter"): Promise<void> {
  const page = control.page();
  const target = await control.elementHandle();
  await page.getByText("Go to the result").press("Enter");
  for (let tabs = 0; tabs < MAX_TABS; tabs += 1) {
    await page.keyboard.press("Tab");
    if (await target?.evaluate((element) => element.matches(":focus"))) return page.keyboard.press(key);
  }
  throw new Error(`Tab does not reach ${control}.`);
}

export async function linesOf(items: Locator): Promise<string[]> {
  return (await items.allInnerTexts()).map((text) => text.replace(/\s+/g, " ").trim());
}

export function runOf(page: Page): string {
  return page.url().replace(/.*\//, "");
}

export async function downloadedZip(page: Page): Promise<Record<string, string>> {
  const download = page.waitForEvent("download");
  await byKeyboard(page.getByRole("button", { name: "Download zip" }));
  const entries = Object.entries(unzipSync(readFileSync(await (await download).path())));
  return Object.fromEntries(entries.map(([name, bytes]) => [name, strFromU8(bytes)]));
}
