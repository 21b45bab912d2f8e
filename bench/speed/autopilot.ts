/** What a long list costs an autopilot whose model assigns and judges every item. */

import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { median, ratio, report } from "./figures.ts";
import { ours, relayTo, scratchDir, send } from "./subjects.ts";

const ROUNDS = 3;
/** Until the code is compiled, the first items would make the short list look dear. */
const WARM_UP = 300;

function list(count: number): string {
  return Array.from({ length: count }, (_, index) => `- Echo line ${index}`).join("\n");
}

async function night(count: number): Promise<{ cpuMs: number; promptChars: number }> {
  const model = resolve("bench/speed/servers/planning-model.mjs");
  const echo = await ours(scratchDir(), {}, {}, { role: "autopilot", run: undefined, model });
  const pilot = await relayTo(echo);
  for (let done = 0; done < WARM_UP; done += 50) await send(pilot, list(50));
  const before = echo.cpuMs() + pilot.cpuMs();
  const text = await send(pilot, list(count));
  const cpuMs = echo.cpuMs() + pilot.cpuMs() - before;
  await Promise.all([pilot.stop(), echo.stop()]);
  if (!text.startsWith(`${count} of ${count} `) || text.includes("not been compared"))
    throw new Error(text.slice(0, 500));
  return { cpuMs, promptChars: Number(readFileSync(join(echo.dir, "longest-prompt"), "utf8")) };
}

export async function autopilot(): Promise<void> {
  const rounds = [];
  for (let round = 0; round < ROUNDS; round += 1) rounds.push([await night(100), await night(1000)] as const);
  for (const [index, label] of ["100 items", "1,000 items"].entries()) {
    report(
      `CPU of both agents, ${label}`,
      rounds.map((round) => round[index]?.cpuMs ?? 0),
      "ms",
    );
    report(
      `the longest prompt, ${label}`,
      rounds.map((round) => round[index]?.promptChars ?? 0),
      "characters",
    );
  }
  ratio("times the CPU", median(rounds.map(([short, long]) => long.cpuMs / short.cpuMs)), "at most 12");
}
