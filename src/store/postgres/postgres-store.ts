import type { LoggedEvent } from "../../core/task/events.ts";
import { linesOf, loadOf } from "../due.ts";
import {
  ABANDONED_LINK_MS,
  type Commit,
  decodeCommit,
  ENDED,
  eventsByTask,
  type FileTable,
  type Holder,
  MAX_END_BYTES,
  type Records,
  type Retention,
  type Store,
  type StoreAccess,
  type TaskCount,
  type TaskQuery,
  type TaskRow,
} from "../store.ts";
import { fromText, toText } from "../text.ts";
import { Database, schemaName } from "./database.ts";
import { postgresFiles, pruneFiles } from "./files.ts";
import { type PostgresMailbox, postgresMailbox } from "./mailbox.ts";
import { MIGRATIONS } from "./migrations.ts";
import { Notices } from "./notices.ts";
import { postgresRecords } from "./records.ts";
import { type PostgresRuns, postgresRuns } from "./runs.ts";
import { filterOf, PACKED, type Packed, unpack } from "./task-rows.ts";
import { TaskWrites } from "./task-writes.ts";

const PRUNE_BATCH = 500;

/** One agent's tasks, in a schema of their own. */
export class PostgresStore implements Store {
  readonly records: Records;
  readonly files: FileTable;
  readonly mailbox: PostgresMailbox;
  readonly runs: PostgresRuns;
  readonly #db: Database;
  readonly #schema: string;
  readonly #notices: Notices;
  readonly #writes: TaskWrites;

  private constructor(db: Database) {
    this.#db = db;
    this.#schema = db.schema;
    this.#notices = new Notices(db);
    this.#writes = new TaskWrites(db, this.#notices);
    this.records = postgresRecords(db);
    this.files = postgresFiles(db);
    this.runs = postgresRuns(db);
    this.mailbox = postgresMailbox(db);
  }

  static async open(url: string, team: string, agent: string, { readOnly }: StoreAccess = {}): Promise<PostgresStore> {
    return new PostgresStore(await Database.open(url, schemaName(team, agent), readOnly ? undefined : MIGRATIONS));
  }

  /** Those whose tasks this role may read. A schema's name does not hold a long name, so such an agent must be `known`. */
  static async agents(url: string, team: string, known: readonly string[]): Promise<string[]> {
    const db = await Database.open(url, schemaName(team));
    const sql = "SELECT table_schema AS name FROM information_schema.tables WHERE table_name = 'tasks'";
    const schemas = (await db.query<{ name: string }>(sql).finally(() => db.close())).map(({ name }) => name);
    const names = new Set([...known, ...schemas.map((name) => name.slice(name.lastIndexOf(":") + 1))]);
    return [...names].filter((name) => schemas.includes(schemaName(team, name)));
  }

  async create(commit: Commit): Promise<TaskRow | undefined> {
    if (await this.#writes.create([commit])) return undefined;
    const { owner, messageId, retryOf } = commit.row;
    const earlier = (await this.findByMessage(owner, messageId)) ?? (retryOf && (await this.findRetry(retryOf)));
    // The earlier task may have been pruned since it stood in the way.
    return earlier || this.create(commit);
  }

  /** Stores a task from another store, whole or not at all. False if it is here already. */
  adopt(history: Commit[]): Promise<boolean> {
    return this.#writes.create(history);
  }

  update(before: TaskRow, commit: Commit): Promise<boolean> {
    return this.#writes.update(before, commit);
  }

  get(id: string): Promise<TaskRow | undefined> {
    return this.#writes.read(id);
  }

  async findRetry(id: string): Promise<TaskRow | undefined> {
    return (await this.#select("retry_of = $1", [id]))[0];
  }

  async findByMessage(owner: string, messageId: string): Promise<TaskRow | undefined> {
    return (await this.#select("owner = $1 AND message_id = $2", [owner, messageId].map(toText)))[0];
  }

  async events(id: string, seq = 0, limit?: number): Promise<LoggedEvent[]> {
    // Each follower of a task looks for news whenever any task may have changed, and mostly there is none.
    if (limit !== undefined && ((await this.get(id))?.seq ?? 0) <= seq) return [];
    const sql = `SELECT seq, at::float8, events FROM ${this.#schema}.commits
      WHERE task = (SELECT num FROM ${this.#schema}.tasks WHERE id = $1) AND seq > $2 ORDER BY seq LIMIT $3`;
    const commits = await this.#db.query<{ seq: number; at: number; events: string }>(sql, [toText(id), seq, limit]);
    return commits
      .flatMap((commit) => decodeCommit(commit.events, commit.seq, commit.at))
      .filter((event) => event.seq > seq);
  }

  async ends(ids: readonly string[]): ReturnType<Store["ends"]> {
    const sql = `SELECT id, events FROM ${this.#schema}.tasks, LATERAL (
      SELECT events FROM ${this.#schema}.commits WHERE task = num AND at IN (created_at, updated_at)
        AND octet_length(events) <= ${MAX_END_BYTES} ORDER BY seq) AS ends WHERE id = ANY($1)`;
    return eventsByTask(await this.#db.query(sql, [ids]));
  }

  list(query: TaskQuery): Promise<TaskRow[]> {
    const values: unknown[] = [query.limit];
    return this.#select(`${filterOf(query, values)} ORDER BY updated_at DESC, id DESC LIMIT $1`, values);
  }

  async count(query: Omit<TaskQuery, "after" | "limit">): Promise<number> {
    const values: unknown[] = [];
    const tallied = query.contextId === undefined && query.updatedSince === undefined;
    const [total, table] = tallied ? ["sum(count)", "counts"] : ["count(*)", "tasks"];
    const filter = filterOf({ ...query, after: undefined }, values);
    const sql = `SELECT ${total}::float8 AS count FROM ${this.#schema}.${table} WHERE ${filter}`;
    return (await this.#db.query<{ count: number | null }>(sql, values))[0]?.count ?? 0;
  }

  async counts(): Promise<TaskCount[]> {
    const sql = `SELECT owner, state, sum(count)::float8 AS count FROM ${this.#schema}.counts
      GROUP BY owner, state HAVING sum(count) > 0`;
    return (await this.#db.query<TaskCount>(sql)).map((count) => ({ ...count, owner: fromText(count.owner) }));
  }

  async due(time: number, liveHolders: readonly string[], limit: number): Promise<TaskRow[]> {
    const tasks = `${this.#schema}.tasks`;
    const sql = `SELECT ${PACKED} FROM (${linesOf(tasks, "$1")}) AS lines, LATERAL (
      SELECT * FROM ${tasks} WHERE owner = name AND priority = rank AND due_at <= $1
        AND (holder IS NULL OR holder != ALL($2)) ORDER BY due_at LIMIT $3
      ) AS due ORDER BY priority, due_at, num`;
    return (await this.#db.query<Packed>(sql, [time, liveHolders, limit])).map(unpack);
  }

  async load(time: number, owner?: string): ReturnType<Store["load"]> {
    const named = owner === undefined ? [] : [toText(owner)];
    const [tasks, counts] = [`${this.#schema}.tasks`, `${this.#schema}.counts`];
    const sql = loadOf({ due: tasks, submitted: tasks, counts, time: "$1", owner: named[0] && "$2" });
    return { active: 0, waiting: 0, delayed: 0, ...(await this.#db.query<object>(sql, [time, ...named]))[0] };
  }

  async prune({ before = 0, count = Infinity }: Retention): Promise<number> {
    const schema = this.#schema;
    // Replicas prune at the same time, so the excess is counted in the statement that removes it.
    const expired = `WITH oldest AS (
        SELECT id, updated_at, row_number() OVER (ORDER BY id) AS place FROM ${schema}.tasks
        WHERE state IN ${ENDED} AND due_at IS NULL AND NOT EXISTS (
          SELECT FROM ${schema}.tasks AS other
          WHERE other.owner = tasks.owner AND other.context_id = tasks.context_id AND other.state NOT IN ${ENDED})
        ORDER BY id LIMIT ${PRUNE_BATCH}
      ) SELECT id FROM oldest WHERE updated_at < $1
        OR place <= (SELECT sum(count) FROM ${schema}.counts WHERE state IN ${ENDED}) - $2::float8`;
    const removed = await this.#remove(`ARRAY(${expired})`, [before, count]);
    if (removed > 0) return removed;
    const oldest = `SELECT created_at FROM ${schema}.tasks ORDER BY id LIMIT 1`;
    await this.#db.query(`DELETE FROM ${schema}.records WHERE used_until < coalesce((${oldest}), $1)`, [Date.now()]);
    await pruneFiles(this.#db, Date.now() - ABANDONED_LINK_MS);
    return 0;
  }

  async remove(ids: readonly string[]): Promise<void> {
    await this.#remove("$1", [ids]);
    await pruneFiles(this.#db, Date.now() - ABANDONED_LINK_MS);
  }

  /** The server's files are its own, and its vacuum frees their dead rows. */
  async scrub(): Promise<void> {}

  holders(): Promise<Holder[]> {
    return this.#db.query(`SELECT id, host, pid, expires_at::float8 AS "expiresAt" FROM ${this.#schema}.holders`);
  }

  async putHolder({ id, host, pid, expiresAt }: Holder): Promise<void> {
    const sql = `INSERT INTO ${this.#schema}.holders VALUES ($1, $2, $3, $4)
      ON CONFLICT (id) DO UPDATE SET expires_at = excluded.expires_at`;
    await this.#db.query(sql, [id, host, pid, expiresAt]);
  }

  async deleteHolder(id: string): Promise<void> {
    await this.#db.query(`DELETE FROM ${this.#schema}.holders WHERE id = $1`, [id]);
  }

  onForeignWrite(listener: (taskId?: string) => void): void {
    this.#notices.subscribe(listener);
  }

  async close(): Promise<void> {
    await this.#writes.idle();
    await this.#notices.close();
    await this.#db.close();
  }

  /** `ids` is SQL for an array. Returns how many tasks there were. Their files are left to `pruneFiles`. */
  async #remove(ids: string, values: unknown[]): Promise<number> {
    const schema = this.#schema;
    const sql = `WITH removed AS (DELETE FROM ${schema}.tasks WHERE id = ANY(${ids}) RETURNING num, id
      ), commits AS (DELETE FROM ${schema}.commits WHERE task = ANY(ARRAY(SELECT num FROM removed))
      ), records AS (DELETE FROM ${schema}.records WHERE task_id = ANY(ARRAY(SELECT id FROM removed))
      ), waiters AS (DELETE FROM ${schema}.waiters WHERE task_id = ANY(ARRAY(SELECT id FROM removed))
      ), links AS (DELETE FROM ${schema}.task_files WHERE task_id = ANY(ARRAY(SELECT id FROM removed)))
      SELECT id FROM removed`;
    return (await this.#db.query(sql, values)).length;
  }

  async #select(filter: string, values: unknown[]): Promise<TaskRow[]> {
    const rows = await this.#db.query<Packed>(`SELECT ${PACKED} FROM ${this.#schema}.tasks WHERE ${filter}`, values);
    return rows.map(unpack);
  }
}
