import type { LoggedEvent } from "../../core/task/events.ts";
import { isEnded } from "../../core/task/wire.ts";
import { linesOf, loadOf } from "../due.ts";
import type { Mailbox } from "../mailbox.ts";
import type { RunTable } from "../runs.ts";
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
import { Database, type SqlValue } from "./database.ts";
import { sqliteFiles, unlinkFiles } from "./files.ts";
import { GroupCommit } from "./group-commit.ts";
import { sqliteMailbox } from "./mailbox.ts";
import { MIGRATIONS } from "./migrations.ts";
import { sqliteRecords } from "./records.ts";
import { RunTally, sqliteRuns } from "./runs.ts";
import { filterOf, type NumberedRow, type Packed, SELECT_TASKS, unpack } from "./task-rows.ts";

const FOREIGN_WRITE_POLL_MS = 50;
const PRUNE_BATCH = 500;

export class SqliteStore implements Store {
  readonly records: Records;
  readonly files: FileTable;
  readonly mailbox: Mailbox;
  readonly runs: RunTable;
  readonly #path: string;
  readonly #db: Database;
  readonly #commits: GroupCommit;
  /** How this transaction changes the counts, written once at its end. */
  readonly #tallies = new Map<string, TaskCount>();
  readonly #runTally = new RunTally();
  readonly #polls: NodeJS.Timeout[] = [];

  constructor(path: string, access: StoreAccess = {}) {
    this.#path = path;
    this.#db = new Database(path, MIGRATIONS, access);
    this.#commits = new GroupCommit(this.#db, (writes) => this.#transact(writes));
    this.records = sqliteRecords(this.#db, this.#commits);
    this.files = sqliteFiles(this.#db, this.#commits);
    this.runs = sqliteRuns(this.#db);
    this.mailbox = sqliteMailbox(this.#db, this.#commits);
  }

  create(commit: Commit): Promise<TaskRow | undefined> {
    const { row } = commit;
    return this.#commits.write(() => {
      const { changes } = this.#db.run(
        `INSERT INTO tasks (id, owner, context_id, message_id, title, priority, created_at, retry_of,
           state, updated_at, seq, due_at, holder, lease, crashes, questions, revision)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
        ...[row.id, row.owner, row.contextId, row.messageId, row.title].map(toText),
        row.priority,
        row.createdAt,
        row.retryOf,
        ...changingColumns(row),
      );
      if (changes === 0) return this.#byMessage(row.owner, row.messageId) ?? this.#retryOf(row.retryOf);
      this.#runTally.add(row);
      this.#wrote(commit);
      return undefined;
    });
  }

  update(before: TaskRow, commit: Commit): Promise<boolean> {
    return this.#commits.write(() => {
      const { changes } = this.#db.run(
        `UPDATE tasks SET state = ?, updated_at = ?, seq = ?, due_at = ?, holder = ?, lease = ?, crashes = ?,
           questions = ?, revision = ? WHERE id = ? AND revision = ?`,
        ...changingColumns(commit.row),
        before.id,
        before.revision,
      );
      if (changes === 0) return false;
      this.#tally(before, -1);
      this.#wrote(commit);
      return true;
    });
  }

  async get(id: string): Promise<TaskRow | undefined> {
    return this.#select("WHERE id = ?", toText(id))[0]?.row;
  }

  async findByMessage(owner: string, messageId: string): Promise<TaskRow | undefined> {
    return this.#byMessage(owner, messageId);
  }

  async findRetry(id: string): Promise<TaskRow | undefined> {
    return this.#retryOf(id);
  }

  async events(id: string, seq = 0, limit = -1): Promise<LoggedEvent[]> {
    const sql = `SELECT place - (num << 32) AS seq, at, events FROM tasks CROSS JOIN commits
      WHERE id = ? AND place > (num << 32) + ? AND place < (num + 1) << 32 ORDER BY place LIMIT ?`;
    return this.#db
      .all<{ seq: number; at: number; events: string }>(sql, id, seq, limit)
      .flatMap((commit) => decodeCommit(commit.events, commit.seq, commit.at))
      .filter((event) => event.seq > seq);
  }

  async ends(ids: readonly string[]): ReturnType<Store["ends"]> {
    const sql = `SELECT tasks.id, events FROM json_each(?) CROSS JOIN tasks ON tasks.id = value CROSS JOIN commits
      WHERE place > num << 32 AND place < (num + 1) << 32
        AND at IN (created_at, updated_at) AND octet_length(events) <= ${MAX_END_BYTES}`;
    return eventsByTask(this.#db.all(sql, JSON.stringify(ids)));
  }

  async list(query: TaskQuery): Promise<TaskRow[]> {
    const { sql, values } = filterOf(query);
    return this.#select(`${sql} ORDER BY updated_at DESC, id DESC LIMIT ?`, ...values, query.limit).map(rowOf);
  }

  async count(query: Omit<TaskQuery, "after" | "limit">): Promise<number> {
    const { sql, values } = filterOf({ ...query, after: undefined });
    const tallied = query.contextId === undefined && query.updatedSince === undefined;
    const select = tallied ? "SELECT total(count) AS count FROM counts" : "SELECT count(*) AS count FROM tasks";
    return this.#db.get<{ count: number }>(`${select} ${sql}`, ...values)?.count ?? 0;
  }

  async counts(): Promise<TaskCount[]> {
    return this.#db
      .all<TaskCount>("SELECT * FROM counts WHERE count > 0")
      .map((count) => ({ ...count, owner: fromText(count.owner) }));
  }

  async due(time: number, liveHolders: readonly string[], limit: number): Promise<TaskRow[]> {
    const sql = `JOIN (${linesOf("tasks INDEXED BY tasks_by_time", "?")}) ON num IN (
      SELECT num FROM tasks INDEXED BY tasks_due WHERE owner = name AND priority = rank AND due_at <= ?
        AND (holder IS NULL OR holder NOT IN (SELECT value FROM json_each(?))) ORDER BY due_at LIMIT ?
      ) ORDER BY priority, due_at, num`;
    return this.#select(sql, time, time, JSON.stringify(liveHolders), limit).map(rowOf);
  }

  async load(time: number, owner?: string): ReturnType<Store["load"]> {
    const named = owner === undefined ? [] : [toText(owner)];
    const sql = loadOf({
      due: `tasks INDEXED BY ${owner === undefined ? "tasks_by_time" : "tasks_due"}`,
      submitted: "tasks INDEXED BY tasks_by_state",
      counts: "counts",
      time: "?1",
      owner: named[0] && "?2",
    });
    return { active: 0, waiting: 0, delayed: 0, ...this.#db.get<object>(sql, time, ...named) };
  }

  async prune({ before = 0, count = Infinity }: Retention): Promise<number> {
    const ended = (await this.counts()).filter(({ state }) => isEnded(state));
    const excess = ended.reduce((sum, tally) => sum + tally.count, 0) - count;
    return this.#commits.write(() => {
      const oldest = this.#select(
        `WHERE state IN ${ENDED} AND due_at IS NULL AND NOT EXISTS (
           SELECT 1 FROM tasks AS other INDEXED BY tasks_by_context WHERE other.owner = tasks.owner
             AND other.context_id = tasks.context_id AND other.state NOT IN ${ENDED})
         ORDER BY num LIMIT ${PRUNE_BATCH}`,
      );
      const expired = oldest.filter(({ row }, index) => index < excess || row.updatedAt < before);
      this.#remove(expired);
      if (expired.length === 0) this.#pruneUnowned();
      return expired.length;
    });
  }

  remove(ids: readonly string[]): Promise<void> {
    return this.#commits.write(() => this.#remove(ids.flatMap((id) => this.#select("WHERE id = ?", id))));
  }

  async scrub(): Promise<void> {
    await (await import("./scrub.ts")).scrubFile(this.#path, "DELETE FROM counts WHERE count = 0");
  }

  async holders(): Promise<Holder[]> {
    const rows = this.#db.all<Holder>("SELECT id, host, pid, expires_at AS expiresAt FROM holders");
    return rows.map((holder) => ({ ...holder }));
  }

  async putHolder({ id, host, pid, expiresAt }: Holder): Promise<void> {
    const sql = "INSERT OR REPLACE INTO holders VALUES (?, ?, ?, ?)";
    await this.#commits.write(() => this.#db.run(sql, id, host, pid, expiresAt));
  }

  async deleteHolder(id: string): Promise<void> {
    await this.#commits.write(() => this.#db.run("DELETE FROM holders WHERE id = ?", id));
  }

  onForeignWrite(listener: () => void): void {
    let seen = this.#version();
    const poll = (): void => {
      const current = this.#version();
      if (current !== seen) listener();
      seen = current;
    };
    this.#polls.push(setInterval(poll, FOREIGN_WRITE_POLL_MS).unref());
  }

  async close(): Promise<void> {
    for (const poll of this.#polls) clearInterval(poll);
    this.#commits.close();
    this.#db.close();
  }

  #select(rest: string, ...values: SqlValue[]): NumberedRow[] {
    return this.#db.all<Packed>(`${SELECT_TASKS} ${rest}`, ...values).map(unpack);
  }

  #retryOf(id: string | null): TaskRow | undefined {
    return this.#select("WHERE retry_of = ?", id)[0]?.row;
  }

  #byMessage(owner: string, messageId: string): TaskRow | undefined {
    return this.#select("WHERE owner = ? AND message_id = ?", toText(owner), toText(messageId))[0]?.row;
  }

  #version(): number | undefined {
    return this.#db.get<{ data_version: number }>("PRAGMA data_version")?.data_version;
  }

  /** What follows the writing of a task's row. */
  #wrote({ row, events, at }: Commit): void {
    this.#tally(row, 1);
    if (events.length === 0) return;
    const sql = "INSERT INTO commits VALUES (((SELECT num FROM tasks WHERE id = ?) << 32) | ?, ?, ?)";
    this.#db.run(sql, row.id, row.seq, at, JSON.stringify(events));
  }

  #remove(tasks: readonly NumberedRow[]): void {
    for (const { num, row } of tasks) {
      this.#db.run("DELETE FROM commits WHERE place >= ? << 32 AND place < ? << 32", num, num + 1);
      this.#db.run("DELETE FROM records WHERE task_id = ?", row.id);
      this.#db.run("DELETE FROM waiters WHERE task_id = ?", row.id);
      this.#db.run("DELETE FROM tasks WHERE num = ?", num);
      unlinkFiles(this.#db, row.id);
      this.#tally(row, -1);
    }
  }

  /** Shared records that no task can need, and the files of tasks that were never created. */
  #pruneUnowned(): void {
    const oldest = "SELECT created_at FROM tasks ORDER BY id LIMIT 1";
    this.#db.run(`DELETE FROM records WHERE used_until < coalesce((${oldest}), ?)`, Date.now());
    const sql = `SELECT DISTINCT task_id AS id FROM task_files
      WHERE linked_at < ? AND NOT EXISTS (SELECT 1 FROM tasks WHERE tasks.id = task_id)`;
    for (const { id } of this.#db.all<{ id: string }>(sql, Date.now() - ABANDONED_LINK_MS)) unlinkFiles(this.#db, id);
  }

  #tally({ owner, state }: TaskRow, change: number): void {
    const key = `${state} ${owner}`;
    this.#tallies.set(key, { owner, state, count: (this.#tallies.get(key)?.count ?? 0) + change });
  }

  #transact(writes: () => void): void {
    this.#tallies.clear();
    this.#runTally.clear();
    writes();
    this.#runTally.write(this.#db);
    const sql = "INSERT INTO counts VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET count = count + excluded.count";
    for (const { owner, state, count } of this.#tallies.values()) {
      if (count !== 0) this.#db.run(sql, toText(owner), state, count);
    }
  }
}

function rowOf({ row }: NumberedRow): TaskRow {
  return row;
}

function changingColumns(row: TaskRow): SqlValue[] {
  const { state, updatedAt, seq, dueAt, holder, lease, crashes, questions, revision } = row;
  return [state, updatedAt, seq, dueAt, holder, lease, crashes, questions.join(" "), revision];
}
