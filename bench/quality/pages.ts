/** Indexes generated PDFs with the `index` command, and asks about them over HTTP. Linux only: it reads /proc. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { lines, pdf } from "../../tests/documents/files.ts";
import { median } from "../speed/figures.ts";
import { withDocsTeam } from "./docs-team.ts";

const PAGES_PER_FILE = 50;
const LINES_PER_PAGE = 40;
const WORDS_PER_LINE = 11;
const VOCABULARY = 200_000;
const QUESTIONS = 200;
const TICKS_PER_SECOND = 100;

/** A page's lines, the same each time: invented words whose frequencies follow Zipf's law, as real ones do. */
function pageLines(page: number): string[] {
  let state = Math.imul(page + 1, 0x9e3779b1);
  const word = (): string => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    let text = "";
    for (let rank = Math.floor(VOCABULARY ** ((state >>> 0) / 2 ** 32)); rank > 0; rank = Math.floor(rank / 75))
      text += `${"bcdfgklmnprstvz"[rank % 15]}${"aeiou"[Math.floor(rank / 15) % 5]}`;
    return `${text}n`;
  };
  return Array.from(
    { length: LINES_PER_PAGE },
    (_, at) => Array.from({ length: WORDS_PER_LINE }, word).join(" ") + (at % 2 ? "." : ""),
  );
}

/** The memory and CPU time of a process and of each of its children. */
function usage(pid: number): { pid: number; mb: number; seconds: number }[] {
  try {
    const read = (name: string): string => readFileSync(`/proc/${pid}/${name}`, "utf8");
    const [user = 0, system = 0] = read("stat").replace(/.*\) /, "").split(" ").slice(11, 13).map(Number);
    const mb = Number(/VmRSS:\s+(\d+)/.exec(read("status"))?.[1] ?? 0) / 1024;
    const children = read(`task/${pid}/children`).split(" ").filter(Boolean).map(Number);
    return [{ pid, mb, seconds: (user + system) / TICKS_PER_SECOND }, ...children.flatMap(usage)];
  } catch {
    return [];
  }
}

async function index(dir: string): Promise<string> {
  const started = performance.now();
  const child = spawn(process.execPath, [resolve("dist/cli.js"), "index"], {
    cwd: dir,
    stdio: ["ignore", "ignore", "inherit"],
  });
  const cpu = new Map<number, number>();
  let peakMb = 0;
  const timer = setInterval(() => {
    const all = usage(child.pid ?? 0);
    for (const { pid, seconds } of all) cpu.set(pid, seconds);
    peakMb = Math.max(
      peakMb,
      all.reduce((sum, { mb }) => sum + mb, 0),
    );
  }, 100);
  const [code] = await once(child, "exit").finally(() => clearInterval(timer));
  if (code !== 0) throw new Error(`index ended with ${code}.`);
  const seconds = ((performance.now() - started) / 1000).toFixed(1);
  return `${seconds} s, ${[...cpu.values()].reduce((a, b) => a + b, 0).toFixed(1)} s of CPU, peak ${peakMb.toFixed(0)} MB in all processes`;
}

export async function pages(counts: number[]): Promise<void> {
  for (const count of counts) {
    await withDocsTeam({}, async ({ dir, start }) => {
      for (let first = 0; first < count; first += PAGES_PER_FILE) {
        const content = Array.from({ length: PAGES_PER_FILE }, (_, at) => lines(...pageLines(first + at)));
        writeFileSync(join(dir, "docs", `${first}.pdf`), pdf(content));
      }
      console.log(
        `  ${count} pages of ${LINES_PER_PAGE * WORDS_PER_LINE} words   [reach at 10000: 60 s, 500 MB, 50 ms]`,
      );
      console.log(`    index        ${await index(dir)}`);
      console.log(
        `    on disk      ${(statSync(join(dir, ".a2a-team/agents/docs/documents.db")).size / 2 ** 20).toFixed(0)} MB`,
      );
      console.log(`    no change    ${await index(dir)}`);

      const team = await start();
      await team.ask("first question");
      const times: number[] = [];
      const cpu = process.cpuUsage();
      let right = 0;
      for (let asked = 0; asked < QUESTIONS; asked += 1) {
        const page = Math.floor((asked * count) / QUESTIONS) + (asked % 7);
        const started = performance.now();
        const [source] = (await team.ask(pageLines(page)[asked % LINES_PER_PAGE] ?? "")).sources;
        times.push(performance.now() - started);
        if (Number.parseInt(source?.file ?? "", 10) + (source?.page ?? 0) === page + 1) right += 1;
      }
      const { user, system } = process.cpuUsage(cpu);
      const slow = times.toSorted((a, b) => a - b)[Math.floor(QUESTIONS * 0.95)] ?? 0;
      console.log(
        `    a question   median ${median(times).toFixed(1)} ms, 95th percentile ${slow.toFixed(1)} ms, ` +
          `${((user + system) / 1000 / QUESTIONS).toFixed(1)} ms of CPU; the right page for ${right} of ${QUESTIONS}`,
      );
    });
  }
}
