import { ignore } from "../../core/waiting.ts";
import type { Commit, TaskRow } from "../store.ts";
import { toText } from "../text.ts";
import { Batch } from "./batch.ts";
import type { Database } from "./database.ts";
import type { Notices } from "./notices.ts";
import {
  asRows,
  CHANGING,
  type Column,
  FIXED,
  namesOf,
  PACKED,
  type Packed,
  type Revised,
  unpack,
} from "./task-rows.ts";

type Revision = Commit & Revised;

const MAX_HELD = 10_000;

const ROW = [...FIXED, ...CHANGING];

const COMMIT: Column<Commit>[] = [
  ["task_id", "text", ({ row }) => row.id],
  ["last_seq", "integer", ({ row }) => row.seq],
  ["at", "bigint", ({ at }) => at],
  ["events", "text", ({ events }) => (events.length > 0 ? JSON.stringify(events) : null)],
];

/**
 * Writes rows with their events. A row is never locked across a round trip, since a frozen replica would then
 * block its successor: a write names the revision that it read, and is worked out again if that has passed.
 */
export class TaskWrites {
  readonly #db: Database;
  readonly #notices: Notices;
  readonly #reads = new Batch((ids: string[]) => this.#select(ids));
  readonly #inserts = new Batch((histories: Commit[][]) => this.#insert(histories));
  readonly #updates = new Batch((revisions: Revision[]) => this.#revise(revisions));
  /** The held rows that this process wrote last, which saves reading them before the next write. */
  readonly #held = new Map<string, Revised>();
  /** Updates of one task go in turn, so that no statement has it twice. */
  readonly #turns = new Map<string, Promise<void>>();

  constructor(db: Database, notices: Notices) {
    this.#db = db;
    this.#notices = notices;
  }

  read(id: string): Promise<Revised | undefined> {
    return this.#reads.add(id);
  }

  /** Stores a task with these commits, the last of which has its row. False if the task is already there. */
  async create(history: Commit[]): Promise<boolean> {
    return (await this.#inserts.add(history)) === true;
  }

  update(id: string, change: (row: TaskRow) => Commit | undefined): Promise<Commit | undefined> {
    const result = Promise.resolve(this.#turns.get(id)).then(() => this.#update(id, change));
    const turn = result.then(ignore, ignore).then(() => {
      if (this.#turns.get(id) === turn) this.#turns.delete(id);
    });
    this.#turns.set(id, turn);
    return result;
  }

  async idle(): Promise<void> {
    await Promise.all([this.#inserts.idle(), ...this.#turns.values()]);
  }

  async #update(id: string, change: (row: TaskRow) => Commit | undefined): Promise<Commit | undefined> {
    let remembered = this.#held.get(id);
    this.#held.delete(id);
    for (; ; remembered = undefined) {
      const found = remembered ?? (await this.read(id));
      const commit = found && change(found.row);
      if (!commit && !remembered) return undefined;
      if (!commit || !(await this.#updates.add({ ...commit, revision: found.revision }))) continue;
      if (commit.row.holder !== null) this.#remember({ row: commit.row, revision: found.revision + 1 });
      return commit;
    }
  }

  /** The oldest go, since a row that another process holds is let go without this one hearing of it. */
  #remember(revised: Revised): void {
    const [oldest = ""] = this.#held.set(revised.row.id, revised).size > MAX_HELD ? this.#held.keys() : [];
    this.#held.delete(oldest);
  }

  async #select(ids: string[]): Promise<(Revised | undefined)[]> {
    const sql = `SELECT ${PACKED} FROM ${this.#db.schema}.tasks WHERE id = ANY($1)`;
    const found = (await this.#db.query<Packed>(sql, [ids.map(toText)])).map(unpack);
    const byId = new Map(found.map((revised) => [revised.row.id, revised]));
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
      ["revision", "integer", ({ revision }) => revision],
      ...CHANGING,
    ];
    const values: unknown[] = [ids];
    const sql = `WITH locked AS MATERIALIZED (
        SELECT id FROM ${schema}.tasks WHERE id = ANY($1) ORDER BY id FOR UPDATE
      ), written AS (
        UPDATE ${schema}.tasks SET (revision, ${namesOf(CHANGING)}) = (next.revision + 1, ${namesOf(CHANGING, "next.")})
        FROM (${asRows(columns, revisions, values)}) AS next
        WHERE tasks.id = ANY(ARRAY(SELECT id FROM locked)) AND tasks.id = next.id AND tasks.revision = next.revision
        RETURNING num, tasks.id
      ), logged AS (${this.#log(revisions, values)})
      SELECT ARRAY(SELECT id FROM written) AS written, ${this.#notices.announcement(ids, values)}`;
    try {
      const [result] = await this.#db.query<{ written: string[] }>(sql, values);
      return ids.map((id) => result?.written.includes(id) ?? false);
    } catch (error) {
      // The commit may have gone through with only its reply lost, and nobody else would tell this process.
      for (const id of ids) this.#notices.tell(id);
      throw error;
    }
  }

  #log(commits: readonly Commit[], values: unknown[]): string {
    return `INSERT INTO ${this.#db.schema}.commits SELECT num, last_seq, at, events
      FROM (${asRows(COMMIT, commits, values)}) AS given JOIN written ON id = task_id WHERE events IS NOT NULL`;
  }
}
