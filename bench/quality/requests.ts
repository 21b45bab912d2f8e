/** Model-labelled requests in English and Korean, put to the office template with no model. No question is answered. */

import { createHash } from "node:crypto";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { parse, stringify } from "yaml";
import type { TaskFile } from "../../src/index.ts";
import type { TestTeam } from "../../src/testing.ts";

const EFFECTS = ["save", "keep", "forget", "search"] as const;

type Effect = (typeof EFFECTS)[number];

/** `after` is what the turn before it made. */
type Request = { text: string; attach: string | null; after: "report" | "answer" | null; asks: Effect[] };

export type Trial = Request & { happened: Effect[]; question: string | undefined };

const TEXTS: Record<string, string> = {
  "contract.md": "The fee is 300 euros.",
  "tax.txt": "The levy is 7%.",
  "2025-tax.txt": "The refund is 80 euros.",
  "규정.md": "연차는 15일이다.",
  "lease.txt": "The rent is 950 euros a month.\n\n월세는 95만 원이다.",
  "payslip.txt": "The net salary is 4,210 euros.\n\n실수령액은 421만 원이다.",
  "notes.md": "Decision: launch in May.",
  "계약서.txt": "계약 기간은 2년이고 보증금은 500만 원이다.",
};
const KEPT = ["contract.md", "tax.txt", "2025-tax.txt", "규정.md"];
const BEFORE = { report: "Write a report on annual leave", answer: "How many days of annual leave do I get?" };

const fileOf = (name: string): TaskFile => ({ name, mediaType: "text/plain", bytes: Buffer.from(TEXTS[name] ?? "") });

export function readRequests(): Request[] {
  const lines = readFileSync(new URL("requests.jsonl", import.meta.url), "utf8").trim();
  return lines.split("\n").map((line) => JSON.parse(line));
}

function halfOf({ text }: Request): number {
  return (createHash("sha256").update(text).digest().readUInt8() % 2) + 1;
}

/** Effects are read from the folder and the index themselves, and then undone. */
async function effectsIn(dir: string, team: TestTeam): Promise<Effect[]> {
  const saved = readdirSync(join(dir, "files"));
  for (const name of saved) rmSync(join(dir, "files", name), { recursive: true });
  const index = new DatabaseSync(join(dir, "state/agents/handbook/documents.db"), { readOnly: true });
  const rows = index.prepare("SELECT name FROM documents WHERE scope LIKE 'p%'").all();
  index.close();
  const held = rows.map(({ name }) => String(name));
  const added = held.filter((name) => !KEPT.includes(name));
  const gone = KEPT.filter((name) => !held.includes(name));
  for (const name of added) await team.ask(`Forget ${name}`);
  if (gone.length > 0) await team.ask({ text: "Index these files", files: gone.map(fileOf) });
  const changes = { save: saved, keep: added, forget: gone, search: [] };
  return EFFECTS.filter((effect) => changes[effect].length > 0);
}

export async function tryRequests(requests: readonly Request[]): Promise<Trial[]> {
  // The built package, since jiti cannot load one module for several agents at once.
  const bundle = new URL("../../dist/testing.js", import.meta.url);
  const { testTeam }: typeof import("../../src/testing.ts") = await import(bundle.href);
  let searches = 0;
  const tavily = createServer((_, response) => {
    searches += 1;
    response.setHeader("content-type", "application/json").end('{"results":[]}');
  });
  await once(tavily.listen(0, "127.0.0.1"), "listening");
  const dir = mkdtempSync(join(tmpdir(), "a2a-quality-"));
  const template = new URL("../../examples/office/", import.meta.url);
  const settings = parse(readFileSync(new URL("team.yaml", template), "utf8"));
  settings.agents.search.search.url = `http://127.0.0.1:${(tavily.address() as AddressInfo).port}`;
  writeFileSync(join(dir, "team.yaml"), stringify(settings));
  cpSync(new URL("docs", template), join(dir, "docs"), { recursive: true });
  mkdirSync(join(dir, "files"));
  const options = { stateDir: join(dir, "state"), env: { TAVILY_API_KEY: "tvly-local-0123456789" } };
  const team = await testTeam(join(dir, "team.yaml"), {}, options);
  try {
    await team.ask({ text: "Index these files", files: KEPT.map(fileOf) });
    const trials: Trial[] = [];
    for (const request of requests) {
      const { text, attach, after } = request;
      const before = after ? { continue: (await team.ask(BEFORE[after])).run } : {};
      searches = 0;
      const { question } = await team.ask({ text, files: attach ? [fileOf(attach)] : undefined }, before);
      const searched: Effect[] = searches > 0 ? ["search"] : [];
      trials.push({ ...request, happened: [...(await effectsIn(dir, team)), ...searched], question: question?.text });
    }
    return trials;
  } finally {
    await team.stop();
    tavily.close().closeAllConnections();
    rmSync(dir, { recursive: true, force: true });
  }
}

export function unaskedIn({ happened, asks }: Trial): Effect[] {
  return happened.filter((effect) => !asks.includes(effect));
}

/** How the team's question about each effect is worded. */
const QUESTIONS: Record<Effect, RegExp> = {
  save: /^save .* in the shared folder|공유 폴더에 저장/,
  keep: /^keep .* in your index|개인 색인에 보관/,
  forget: /^remove .* from your index|개인 색인에서 삭제/,
  search: /^search the web|웹에서 검색/,
};

function fateOf(
  { happened, question }: Trial,
  effect: Effect,
): "done" | "confirmed first" | "another question" | "missed" {
  if (happened.includes(effect)) return "done";
  if (question === undefined) return "missed";
  return QUESTIONS[effect].test(question) ? "confirmed first" : "another question";
}

export async function requests(halves: readonly number[]): Promise<void> {
  for (const half of halves) {
    const trials = await tryRequests(readRequests().filter((request) => halfOf(request) === half));
    console.log(`Half ${half}: ${trials.length} requests`);
    for (const effect of EFFECTS) {
      const unasked = trials.filter((trial) => unaskedIn(trial).includes(effect));
      const asked = trials.filter(({ asks }) => asks.includes(effect));
      const fates = asked.map((trial) => fateOf(trial, effect));
      const counts = [...new Set(fates)].sort().map((fate) => `${fates.filter((one) => one === fate).length} ${fate}`);
      console.log(
        `${effect}: ${unasked.length} unasked (target 0); of ${asked.length} asked for, ${counts.join(", ")}`,
      );
      for (const { text } of unasked) console.log(`  unasked: ${JSON.stringify(text)}`);
      for (const trial of asked) {
        const fate = fateOf(trial, effect);
        if (fate === "missed" || fate === "another question") console.log(`  ${fate}: ${JSON.stringify(trial.text)}`);
      }
      const needless = trials.filter(
        ({ asks, question }) => !asks.includes(effect) && QUESTIONS[effect].test(question ?? ""),
      );
      console.log(`  offered to ${needless.length} that did not ask for it`);
    }
  }
}
