import type { Page } from "playwright-core";
import { scroll, watch } from "./frames.ts";

const ITEMS = 1000;

/** The team's entry is an autopilot. `npm run bench:console -- board` runs this alone. */
export async function board(page: Page, url: string): Promise<void> {
  await page.goto(url);
  await page.locator("#composer").fill(Array.from({ length: ITEMS }, (_, at) => `- Item ${at + 1}`).join("\n"));
  await watch(page, `Follow a board of ${ITEMS} items`, async () => {
    await page.keyboard.press("Enter");
    await page.getByText(`${ITEMS} of ${ITEMS} items are done`).waitFor();
  });
  await page.getByRole("button", { name: "Cancel run" }).waitFor({ state: "detached" });
  await watch(page, "Scroll the board", () => scroll(page, "Items"));
  await watch(page, "Scroll the timeline beside it", () => scroll(page, "Timeline"));
}
