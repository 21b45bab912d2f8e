import { isClient } from "../../core/task/owner.ts";
import { dayOf } from "../../core/task/usage.ts";
import { type RunTable, runTable, UNANSWERED } from "../runs.ts";
import type { TaskRow } from "../store.ts";
import { toText } from "../text.ts";
import type { Database } from "./database.ts";
import { type Packed, SELECT_TASKS, unpack } from "./task-rows.ts";

export function sqliteRuns(db: Database): RunTable {
  const query = async <Row>(sql: string, values: (string | number)[]): Promise<Row[]> =>
    db.all(sql.replaceAll("$", "?"), ...values);
  return runTable({
    schema: "main",
    // With the plus it walks the index of ids until the page is full, and does not read and sort every match.
    unanswered: `+num IN (SELECT place >> 32 FROM commits INDEXED BY commits_unanswered WHERE instr(events, '${UNANSWERED}') > 0)`,
    mentions: (text) =>
      `EXISTS (SELECT 1 FROM commits WHERE place > num << 32 AND place < (num + 1) << 32 AND instr(events, ${text}) > 0)`,
    tasks: async (where, values) =>
      (await query<Packed>(`${SELECT_TASKS} WHERE ${where}`, values)).map((packed) => unpack(packed).row),
    query,
  });
}

/** Counts the runs that one transaction creates, and writes each count once at its end. */
export class RunTally {
  readonly #counts = new Map<string, { owner: string; day: number; count: number }>();

  clear(): void {
    this.#counts.clear();
  }

  add({ owner, createdAt }: TaskRow): void {
    if (!isClient(owner)) return;
    const day = dayOf(createdAt);
    const key = `${day} ${owner}`;
    this.#counts.set(key, { owner, day, count: (this.#counts.get(key)?.count ?? 0) + 1 });
  }

  write(db: Database): void {
    const sql = "INSERT INTO run_counts VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET count = count + excluded.count";
    for (const { owner, day, count } of this.#counts.values()) db.run(sql, toText(owner), day, count);
  }
}
