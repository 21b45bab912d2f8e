/** `npm run bench:search`: words that no run has, and words that many have, among 100,000 runs of one person. */

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { newId } from "../../src/core/ids.ts";
import type { TaskEvent } from "../../src/core/task/events.ts";
import { openStore } from "../../src/store/open.ts";
import { findTasks } from "../../src/store/search.ts";
import type { Store, TaskRow } from "../../src/store/store.ts";
import { installed, startPostgres } from "../../tests/support/services.ts";

const RUNS = Number(process.env.RUNS ?? 100_000);
const AT_ONCE = 500;
const owner = "client:local";

/** A request, a step with a result of 2 kB, and an answer of 500 characters. */
async function addRun(store: Store, number: number): Promise<void> {
  const [id, at, title] = [newId(), 3 * number, `How many days of leave does team ${number} get?`];
  const ids = { id, owner, contextId: id, messageId: id, title, retryOf: null, priority: 1, questions: [] };
  const idle = { dueAt: null, holder: null, lease: 0, crashes: 0 };
  const first: TaskRow = { ...ids, ...idle, state: "working", createdAt: at, updatedAt: at, seq: 1, revision: 1 };
  const second: TaskRow = { ...first, seq: 2, revision: 2 };
  const last: TaskRow = { ...first, state: "completed", updatedAt: at + 2, seq: 3, revision: 3 };
  const message = { messageId: id, role: "ROLE_USER" as const, parts: [{ text: title }] };
  const step: TaskEvent = { type: "operation_finished", key: "search", outcome: { value: "evidence ".repeat(220) } };
  const reply = { parts: [{ text: "Eighteen days a year. 연차는 십팔 일입니다. ".repeat(14) }] };
  await store.create({ row: first, events: [{ type: "task_submitted", message, limits: {} }], at });
  await store.update(first, { row: second, events: [step], at: at + 1 });
  await store.update(second, { row: last, events: [{ type: "task_ended", state: "completed", reply }], at: at + 2 });
}

async function measure(name: string, address?: string): Promise<void> {
  const stateDir = mkdtempSync(join(tmpdir(), "a2a-bench-"));
  const store = await openStore({ team: "bench", name: "desk", stateDir, store: address });
  try {
    for (let from = 0; from < RUNS; from += AT_ONCE)
      await Promise.all(Array.from({ length: AT_ONCE }, (_, at) => addRun(store, from + at)));
    for (const search of ["연차 eighteen", "absent words"]) {
      const [began, cpu] = [performance.now(), process.cpuUsage()];
      const { found } = await findTasks(store, { owner, limit: 50 }, search);
      const { user, system } = process.cpuUsage(cpu);
      const took = `${(performance.now() - began).toFixed(0)} ms, CPU ${((user + system) / 1000).toFixed(0)} ms`;
      console.log(`${name}, ${RUNS} runs, "${search}": ${found.length} found in ${took}`);
    }
  } finally {
    await store.close();
    rmSync(stateDir, { recursive: true, force: true });
  }
}

await measure("SQLite");
if (installed.postgres) {
  const postgres = await startPostgres();
  await measure("Postgres", postgres.url).finally(() => postgres.close());
} else console.log("Postgres is not installed, and was not measured.");
