/** npm run bench:usage -- [--runs 1000000] [--postgres]: the reporting commands, from start to exit, on a year of a company's runs. */

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import type { TaskEvent } from "../../src/core/task/events.ts";
import { DAY_MS } from "../../src/core/task/usage.ts";
import { openStore } from "../../src/store/open.ts";
import { putRating } from "../../src/store/ratings.ts";
import { entryMaker } from "../../src/store/spending/entries.ts";
import { openSpending } from "../../src/store/spending/open.ts";
import { sql, startPostgres } from "../../tests/support/services.ts";
import { report } from "../speed/figures.ts";

const [PEOPLE, DAYS, BATCH, ROUNDS] = [200, 365, 2000, 5];
const CLI = resolve("dist/cli.js");

const { values } = parseArgs({
  options: { runs: { type: "string", default: "1000000" }, postgres: { type: "boolean" } },
});
const runs = Number(values.runs);
const dir = mkdtempSync(join(tmpdir(), "a2a-usage-"));
const postgres = values.postgres ? await startPostgres() : undefined;
const location = { team: "company", name: "desk", stateDir: join(dir, ".a2a-team"), store: postgres?.url };
const run = (...args: string[]): string =>
  execFileSync(process.execPath, [CLI, ...args], { cwd: dir, encoding: "utf8" });

/** Each run has one model call, by one of two agents. One in 23 is unanswered, and one in 997 is rated down. */
async function fill(): Promise<void> {
  const [store, spending] = [await openStore(location), await openSpending(location)];
  const start = Date.now() - DAYS * DAY_MS;
  async function add(index: number): Promise<void> {
    const at = Math.floor(start + (index / runs) * DAYS * DAY_MS);
    const time = at.toString(16).padStart(12, "0");
    const id = `${time.slice(0, 8)}-${time.slice(8)}-7000-8000-${String(index).padStart(12, "0")}`;
    const [person, title] = [`staff/${index % PEOPLE}`, `Question ${index}`];
    const events: TaskEvent[] = [
      { type: "task_submitted", message: { messageId: id, role: "ROLE_USER", parts: [{ text: title }] }, limits: {} },
      {
        type: "task_ended",
        state: "completed",
        reply: { parts: [{ text: "." }], basis: index % 23 ? "documents" : "none" },
      },
    ];
    const named = { id, owner: `client:${person}`, contextId: id, messageId: id, title, state: "completed" as const };
    const idle = { priority: 1, seq: 2, dueAt: null, holder: null, lease: 0, crashes: 0, retryOf: null, revision: 1 };
    const agent = Math.floor(index / PEOPLE) % 2 ? "desk" : "writer";
    const call = { id, at, agent, model: `${agent}-model`, charged: true, costUsd: 0.002 };
    const tokens = { inputTokens: 1000, outputTokens: 100 };
    await Promise.all([
      store.create({ row: { ...named, ...idle, questions: [], createdAt: at, updatedAt: at }, events, at }),
      spending.enter(entryMaker({ id, agent: "desk" }, person)({ ...call, tokens })),
      index % 997 === 0 && putRating(store.records, id, { rating: "down" }),
    ]);
  }
  for (let from = 0; from < runs; from += BATCH)
    await Promise.all(Array.from({ length: Math.min(BATCH, runs - from) }, (_, index) => add(from + index)));
  await Promise.all([store.close(), spending.close()]);
  if (postgres) await sql(postgres.url, "VACUUM ANALYZE");
}

try {
  const team = { version: 1, name: "company", store: postgres?.url, agents: { desk: { role: "assistant" } } };
  writeFileSync(join(dir, "team.yaml"), JSON.stringify(team));
  run("usage", "--json");
  await fill();
  const counted = JSON.parse(run("usage", "--json")).reduce((sum: number, row: { runs: number }) => sum + row.runs, 0);
  if (counted !== runs) throw new Error(`usage counts ${counted} runs of ${runs}.`);
  console.log(`${postgres ? "postgres" : "sqlite"}: ${runs} runs by ${PEOPLE} people in ${DAYS} days`);
  for (const command of [
    ...["person", "agent", "model", "day"].map((by) => `usage --by ${by}`),
    ...["", " --person staff/7", " --basis none", " --rated down", " --state failed"].map((filter) => `runs${filter}`),
  ]) {
    const times = Array.from({ length: ROUNDS }, () => {
      const began = performance.now();
      run(...command.split(" "), "--json");
      return performance.now() - began;
    });
    report(command, times, "ms");
  }
  const erasures = Array.from({ length: ROUNDS }, (_, index) => {
    const began = performance.now();
    const { erased } = JSON.parse(run("erase", "--person", `staff/${index}`, "--yes", "--json"));
    if (!erased) throw new Error(`staff/${index} was not erased.`);
    return performance.now() - began;
  });
  report("erase --person, with the team down", erasures, "ms");
} finally {
  await postgres?.close();
  rmSync(dir, { recursive: true, force: true });
}
