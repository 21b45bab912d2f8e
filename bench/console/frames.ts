/** How smooth a page is while something happens in it. */

import type { Page } from "playwright-core";

const RECORD = `{
  const gaps = (window.gaps = []);
  let last;
  requestAnimationFrame(function frame(now) {
    if (last) gaps.push(now - last);
    last = now;
    if (window.gaps === gaps) requestAnimationFrame(frame);
  });
}`;

/** Prints the time between frames, and the main thread's CPU time, which other load on the machine changes less. */
export async function watch(page: Page, name: string, action: () => Promise<unknown>): Promise<void> {
  const browser = await page.context().newCDPSession(page);
  await browser.send("Performance.enable", { timeDomain: "threadTicks" });
  const cpuMs = async (): Promise<number> => {
    const { metrics } = await browser.send("Performance.getMetrics");
    return 1000 * (metrics.find((metric) => metric.name === "TaskDuration")?.value ?? Number.NaN);
  };
  await page.evaluate(RECORD);
  const [began, cpuBefore] = [performance.now(), await cpuMs()];
  await action();
  const [tookMs, usedMs] = [performance.now() - began, (await cpuMs()) - cpuBefore];
  const gaps = await page.evaluate<number[]>("{ const all = gaps; gaps = []; all.sort((a, b) => a - b) }");
  await browser.detach();
  const at = (share: number): string => (gaps[Math.floor(share * (gaps.length - 1))] ?? Number.NaN).toFixed(0);
  const frames = `frames ${at(0.5)} / ${at(0.95)} / ${at(1)} ms (median / p95 / longest)`;
  const cpu = `CPU ${usedMs.toFixed(0)} ms, ${(usedMs / gaps.length).toFixed(1)} a frame`;
  console.log(`${name.padEnd(38)}${tookMs.toFixed(0).padStart(6)} ms  ${frames}  ${cpu}`);
}

/** Scrolls a list up from its end, by 60 pixels in each of 300 frames. */
export function scroll(page: Page, list: string): Promise<unknown> {
  return page.evaluate(`(async () => {
    const box = document.querySelector("ol[aria-label=${list}]").parentElement;
    box.scrollTop = box.scrollHeight;
    for (let frame = 0; frame < 300; frame += 1) {
      box.scrollTop -= 60;
      await new Promise(requestAnimationFrame);
    }
  })()`);
}
