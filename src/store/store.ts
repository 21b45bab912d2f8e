import type { LoggedEvent, TaskEvent } from "../core/task/events.ts";
import type { TaskState } from "../core/task/wire.ts";
import type { Mailbox } from "./mailbox.ts";
import type { RunTable } from "./runs.ts";

/** The part of a task that is searched and guarded. All else is in its events. */
export interface TaskRow {
  id: string;
  /** The caller, and the person on whose behalf it calls. */
  owner: string;
  contextId: string;
  messageId: string;
  /** The start of the request, for lists. */
  title: string;
  state: TaskState;
  /** 0 runs first. */
  priority: number;
  createdAt: number;
  /** When the state last changed. */
  updatedAt: number;
  /** The number of the last event. */
  seq: number;
  /** When the task next needs a process; null while only something from outside can end its wait, and once all is done. */
  dueAt: number | null;
  /** The process that runs it. */
  holder: string | null;
  /** Rises whenever the task changes hands, so that a stale attempt cannot write. */
  lease: number;
  /** Attempts that died with their process since the task last made progress. */
  crashes: number;
  /** The ids of its open questions, to its owner and to groups. */
  questions: string[];
  /** The task that this one tries again. A task is retried at most once, so its retries form a chain. */
  retryOf: string | null;
  /** Rises with every write. */
  revision: number;
}

/** A row, and the events that led to it. `row.seq` is the number of the last of them. */
export interface Commit {
  row: TaskRow;
  events: readonly TaskEvent[];
  at: number;
}

export interface TaskQuery {
  owner: string;
  contextId?: string | undefined;
  state?: TaskState | undefined;
  updatedSince?: number | undefined;
  /** The last row of the page before. */
  after?: { updatedAt: number; id: string } | undefined;
  limit: number;
}

export interface TaskCount {
  owner: string;
  state: TaskState;
  count: number;
}

export interface Holder {
  id: string;
  host: string;
  pid: number;
  expiresAt: number;
}

export interface Retention {
  /** Ended tasks last changed before this go. */
  before?: number | undefined;
  /** The oldest ended tasks go while there are more than this. */
  count?: number | undefined;
}

export interface StoreAccess {
  /** The store is only read, and so is not migrated. */
  readOnly?: boolean;
}

/** Names one write, for as long as its task is kept. */
export interface Receipt {
  id: string;
  taskId: string;
}

/** The states that are final, as an SQL list. */
export const ENDED = "('completed', 'failed', 'canceled', 'rejected')";

/** The space of the records that say which writes have been made. */
export const RECEIPTS = "receipts";

/** The space of the records whose keys are the ids of erased tasks. No record is written for such a task. */
export const ERASED = "erased";

/** Values that live beside the log: checkpoints, push settings, registered cards. */
export interface Records {
  /** A record with a `taskId` is removed with that task. */
  put(space: string, key: string, value: string, taskId?: string): Promise<void>;
  /** Puts a record that many tasks use. `prune` removes it once no task from before `usedUntil` is left. */
  share(space: string, key: string, value: string, usedUntil: number): Promise<void>;
  get(space: string, key: string): Promise<string | undefined>;
  /** In the order of the keys' bytes. */
  list(space: string, prefix?: string): Promise<{ key: string; value: string }[]>;
  count(space: string, prefix: string): Promise<number>;
  delete(space: string, key: string): Promise<void>;
  /** Adds to records that hold numbers, all in one commit. A record that is absent counts as 0. */
  add(space: string, amounts: ReadonlyMap<string, number>): Promise<void>;
  /** Puts a record or, with no value, deletes it, unless a write with this receipt has been made. */
  writeOnce(space: string, key: string, value: string | undefined, receipt: Receipt): Promise<void>;
}

export interface FilePiece {
  digest: string;
  index: number;
  bytes: Uint8Array;
}

/** The pieces of files, and which tasks have which files. `prune` removes a file that no task has. */
export interface FileTable {
  /** Gives these files to a task, which need not exist yet. Tells how many pieces of each are stored. */
  link(taskId: string, digests: readonly string[]): Promise<Record<string, number>>;
  unlink(taskId: string): Promise<void>;
  linked(taskId: string): Promise<string[]>;
  /** A file's pieces are put in order. One that is there already stays. */
  put(pieces: readonly FilePiece[]): Promise<void>;
  piece(digest: string, index: number): Promise<Uint8Array | undefined>;
}

/** A process that links files and then creates no task within this time has died in between. */
export const ABANDONED_LINK_MS = 3_600_000;

/**
 * One agent's tasks. A store keeps rows and events and holds no policy. Every write is plain data, and resolves
 * only once it is synced. Several processes may share a store.
 */
export interface Store {
  readonly records: Records;
  readonly files: FileTable;
  readonly mailbox: Mailbox;
  readonly runs: RunTable;
  /** Returns the task that already has this owner and message id, or this `retryOf`, and then writes nothing. */
  create(commit: Commit): Promise<TaskRow | undefined>;
  /** Commits if the task still has the revision of `before`, and tells whether it did. */
  update(before: TaskRow, commit: Commit): Promise<boolean>;
  get(id: string): Promise<TaskRow | undefined>;
  findByMessage(owner: string, messageId: string): Promise<TaskRow | undefined>;
  findRetry(id: string): Promise<TaskRow | undefined>;
  /** The events after `seq`, from at most `limit` commits. An unreadable commit is a `record_damaged` event. */
  events(id: string, seq?: number, limit?: number): Promise<LoggedEvent[]>;
  /** By task, the events of its first commit and of its last change of state, but for commits over `MAX_END_BYTES`. */
  ends(ids: readonly string[]): Promise<Map<string, TaskEvent[]>>;
  /** Most recently changed first. */
  list(query: TaskQuery): Promise<TaskRow[]>;
  /** How many rows match, paging aside. */
  count(query: Omit<TaskQuery, "after" | "limit">): Promise<number>;
  counts(): Promise<TaskCount[]>;
  /** Tasks due by `time` that none of these processes holds: the first `limit` of each owner and priority. */
  due(time: number, liveHolders: readonly string[], limit: number): Promise<TaskRow[]>;
  /** The unfinished tasks that are held, those due by `time`, and those that are to begin later. None of them sleeps. */
  load(time: number, owner?: string): Promise<{ active: number; waiting: number; delayed: number }>;
  /** Removes a batch of ended tasks, but none whose conversation goes on, and what only they used. Returns how many. */
  prune(retention: Retention): Promise<number>;
  /** Removes tasks in any state, with their records, their waiters and the files that only they have. */
  remove(ids: readonly string[]): Promise<void>;
  /** Leaves no byte of what was removed in the store's own files. It takes as long as copying them. */
  scrub(): Promise<void>;
  holders(): Promise<Holder[]>;
  putHolder(holder: Holder): Promise<void>;
  deleteHolder(id: string): Promise<void>;
  /** Tells of another process's write: to that task or, with no id, to any. */
  onForeignWrite(listener: (taskId?: string) => void): void;
  close(): Promise<void>;
}

/** Keeps what `ends` reads at once small, however large the requests are. */
export const MAX_END_BYTES = 65_536;

export function eventsByTask(commits: readonly { id: string; events: string }[]): Map<string, TaskEvent[]> {
  const found = new Map<string, TaskEvent[]>();
  for (const { id, events } of commits) found.set(id, (found.get(id) ?? []).concat(decodeCommit(events, 0, 0)));
  return found;
}

/** Numbers a commit's events. */
export function numbered(events: readonly TaskEvent[], lastSeq: number, at: number): LoggedEvent[] {
  return events.map((event, index) => Object.assign({ seq: lastSeq - events.length + index + 1, at }, event));
}

/** Reads one stored commit: a JSON list of events. */
export function decodeCommit(body: string, lastSeq: number, at: number): LoggedEvent[] {
  try {
    const events: TaskEvent[] = JSON.parse(body);
    if (events.every((event) => typeof event.type === "string")) return numbered(events, lastSeq, at);
  } catch {
    // Reported as the event below, so that the rest of the task can still be read.
  }
  return [{ type: "record_damaged", seq: lastSeq, at }];
}
