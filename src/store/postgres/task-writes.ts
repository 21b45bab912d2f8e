import type { Commit, TaskRow } from "../store.ts";
import { toText } from "../text.ts";
import { Batch } from "./batch.ts";
import type { Database } from "./database.ts";
import type { Notices } from "./notices.ts";
import { asRows, CHANGING, type Column, FIXED, namesOf, PACKED, type Packed, unpack } from "./task-rows.ts";

/** A commit, and the revision that it follows. */
type Revision = Commit & { follows: number };

const ROW = [...FIXED, ...CHANGING];

const COMMIT: Column<Commit>[] = [
  ["task_id", "text", ({ row }) => row.id],
  ["last_seq", "integer", ({ row }) => row.seq],
  ["at", "bigint", ({ at }) => at],
  ["events", "text", ({ events }) => (events.length > 0 ? JSON.stringify(events) : null)],
];

/**
 * Writes rows with their events. A row is never locked across a round trip, since a frozen replica would then
 * block its successor: a write names the revision that it read, and changes nothing if that has passed.
 */
export class TaskWrites {
  readonly #db: Database;
  readonly #notices: Notices;
  readonly #reads = new Batch((ids: string[]) => this.#select(ids));
  readonly #inserts = new Batch((histories: Commit[][]) => this.#insert(histories));
  readonly #updates = new Batch((revisions: Revision[]) => this.#revise(revisions));

  constructor(db: Database, notices: Notices) {
    this.#db = db;
    this.#notices = notices;
  }

  read(id: string): Promise<TaskRow | undefined> {
    return this.#reads.add(id);
  }

  /** Stores a task with these commits, the last of which has its row. False if the task is already there. */
  async create(history: Commit[]): Promise<boolean> {
    return (await this.#inserts.add(history)) === true;
  }

  /** Updates of one task must go in turn, so that no statement has it twice. */
  async update(before: TaskRow, commit: Commit): Promise<boolean> {
    return (await this.#updates.add({ ...commit, follows: before.revision })) === true;
  }

  async idle(): Promise<void> {
    await Promise.all([this.#inserts.idle(), this.#updates.idle()]);
  }

  async #select(ids: string[]): Promise<(TaskRow | undefined)[]> {
    const sql = `SELECT ${PACKED} FROM ${this.#db.schema}.tasks WHERE id = ANY($1)`;
    const found = (await this.#db.query<Packed>(sql, [ids.map(toText)])).map(unpack);
    const byId = new Map(found.map((row) => [row.id, row]));
    return ids.map((id) => byId.get(id));
  }

  async #insert(histories: Commit[][]): Promise<boolean[]> {
    const { schema } = this.#db;
    const latest = histories.flatMap((history) => history.slice(-1));
    const values: unknown[] = [];
    // Rows are taken in a fixed order, here and below, so that two replicas cannot deadlock.
    const sql = `WITH written AS (
        INSERT INTO ${schema}.tasks (${namesOf(ROW)}) ${asRows(ROW, latest, values)} ORDER BY owner, message_id
        ON CONFLICT DO NOTHING RETURNING num, id
      ), logged AS (${this.#log(histories.flat(), values)})
      SELECT id FROM written`;
    const written = new Set((await this.#db.query<{ id: string }>(sql, values)).map(({ id }) => id));
    return latest.map(({ row }) => written.has(row.id));
  }

  async #revise(revisions: Revision[]): Promise<boolean[]> {
    const { schema } = this.#db;
    const ids = revisions.map(({ row }) => row.id);
    const columns: Column<Revision>[] = [
      ["id", "text", ({ row }) => row.id],
      ["follows", "integer", ({ follows }) => follows],
      ...CHANGING,
    ];
    const values: unknown[] = [ids];
    const sql = `WITH locked AS MATERIALIZED (
        SELECT id FROM ${schema}.tasks WHERE id = ANY($1) ORDER BY id FOR UPDATE
      ), written AS (
        UPDATE ${schema}.tasks SET (${namesOf(CHANGING)}) = (${namesOf(CHANGING, "next.")})
        FROM (${asRows(columns, revisions, values)}) AS next
        WHERE tasks.id = ANY(ARRAY(SELECT id FROM locked)) AND tasks.id = next.id AND tasks.revision = next.follows
        RETURNING num, tasks.id
      ), logged AS (${this.#log(revisions, values)})
      SELECT id FROM written`;
    try {
      const written = new Set((await this.#db.query<{ id: string }>(sql, values)).map(({ id }) => id));
      return ids.map((id) => written.has(id));
    } catch (error) {
      // The commit may have gone through with only its reply lost, and nobody else would tell this process.
      for (const id of ids) this.#notices.tell(id);
      throw error;
    } finally {
      this.#notices.announce(ids);
    }
  }

  #log(commits: readonly Commit[], values: unknown[]): string {
    return `INSERT INTO ${this.#db.schema}.commits SELECT num, last_seq, at, events
      FROM (${asRows(COMMIT, commits, values)}) AS given JOIN written ON id = task_id WHERE events IS NOT NULL`;
  }
}
