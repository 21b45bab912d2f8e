import type { RunnableConfig } from "@langchain/core/runnables";
import {
  BaseCheckpointSaver,
  type Checkpoint,
  type CheckpointMetadata,
  type CheckpointTuple,
} from "@langchain/langgraph";
import type { TaskFile } from "../core/agent/content.ts";
import { isObject } from "../core/json.ts";
import { readable } from "../core/task/parts.ts";
import type { Records } from "../store/store.ts";

const SPACE = "langgraph";
/** LangGraph's special channels have fixed places among a node's writes, and a later write replaces an earlier. */
const SPECIAL_WRITES: Record<string, number> = { __error__: -1, __scheduled__: -2, __interrupt__: -3, __resume__: -4 };

type ListOptions = Parameters<BaseCheckpointSaver["list"]>[1];
type Saved = { checkpoint: Checkpoint; metadata: CheckpointMetadata; parent?: string };
type Write = [task: string, channel: string, value: unknown];

/** Each part is quoted, so that no part can run into the next and every prefix is a range of keys. */
function keyOf(...parts: (string | number)[]): string {
  return parts.map((part) => `${JSON.stringify(part)}\n`).join("");
}

function placeOf({ configurable }: RunnableConfig): { thread: string; ns: string; id: string | undefined } {
  if (configurable?.thread_id === undefined) throw new Error("A checkpoint needs a thread_id.");
  return { thread: configurable.thread_id, ns: configurable.checkpoint_ns ?? "", id: configurable.checkpoint_id };
}

function configOf(thread: string, ns: string, id: string): RunnableConfig {
  return { configurable: { thread_id: thread, checkpoint_ns: ns, checkpoint_id: id } };
}

/**
 * LangGraph's checkpoints in an agent's store. Each task writes a branch of its thread, which starts from the
 * last completed task's. So tasks of one conversation can run at once, and a failed one leaves no trace in the next.
 */
export class RecordSaver extends BaseCheckpointSaver {
  readonly #records: Records;
  readonly #taskId: string | undefined;
  readonly #branch: string;
  /** The checkpoint that the branch starts from, once `begin` has chosen it. Empty for none. */
  #base: string | undefined;

  constructor(records: Records, taskId?: string, branch = "") {
    super();
    this.#records = records;
    this.#taskId = taskId;
    this.#branch = branch;
  }

  /** Whether this task has saved anything in the thread. */
  async hasBegun(thread: string): Promise<boolean> {
    return (await this.#read(this.#headKey(thread, ""))) !== undefined;
  }

  /** Chooses where the branch starts. A request that is run again starts where it did the first time. */
  async begin(thread: string, request: string, isAgain: boolean): Promise<void> {
    const key = keyOf(thread, "base", request);
    this.#base = isAgain ? await this.#read(key) : undefined;
    this.#base ??= (await this.#read(keyOf(thread, "concluded"))) ?? "";
    await this.#write(key, this.#base);
  }

  /** Makes this task's branch the one that the thread's next task starts from. */
  async conclude(thread: string): Promise<void> {
    const head = await this.#read(this.#headKey(thread, ""));
    if (head) await this.#write(keyOf(thread, "concluded"), head);
  }

  async getTuple(config: RunnableConfig): Promise<CheckpointTuple | undefined> {
    if (config.configurable?.thread_id === undefined) return undefined;
    const { thread, ns, id: named } = placeOf(config);
    const id =
      named ??
      (await this.#read(this.#headKey(thread, ns))) ??
      (ns === "" ? (this.#base ?? (await this.#read(keyOf(thread, "concluded")))) : undefined);
    const stored = id && (await this.#read(keyOf(thread, "checkpoint", ns, id)));
    return stored ? this.#tuple(thread, ns, stored) : undefined;
  }

  async *list({ configurable = {} }: RunnableConfig, options: ListOptions = {}): AsyncGenerator<CheckpointTuple> {
    const { thread_id: wanted, checkpoint_ns: wantedNs, checkpoint_id: wantedId } = configurable;
    const before = options.before?.configurable?.checkpoint_id;
    const records = await this.#records.list(SPACE, wanted === undefined ? "" : keyOf(wanted, "checkpoint"));
    const found = records.map(({ key, value }) => {
      const [thread = "", kind, ns = "", id = ""] = key
        .trimEnd()
        .split("\n")
        .map((part): string => JSON.parse(part));
      return { thread, kind, ns, id, value };
    });
    let left = options.limit ?? Infinity;
    for (const { thread, kind, ns, id, value } of found.sort((a, b) => (a.id < b.id ? 1 : -1))) {
      const isWanted = kind === "checkpoint" && ns === (wantedNs ?? ns) && id === (wantedId ?? id);
      if (left <= 0 || !isWanted || (before && id >= before)) continue;
      const tuple = await this.#tuple(thread, ns, value);
      const metadata: Record<string, unknown> = { ...tuple.metadata };
      if (!Object.entries(options.filter ?? {}).every(([key, expected]) => metadata[key] === expected)) continue;
      left -= 1;
      yield tuple;
    }
  }

  async put(config: RunnableConfig, checkpoint: Checkpoint, metadata: CheckpointMetadata): Promise<RunnableConfig> {
    const { thread, ns, id: parent } = placeOf(config);
    const saved = await this.#encode({ checkpoint, metadata, parent } satisfies Saved);
    await this.#write(keyOf(thread, "checkpoint", ns, checkpoint.id), saved);
    await this.#write(this.#headKey(thread, ns), checkpoint.id);
    return configOf(thread, ns, checkpoint.id);
  }

  async putWrites(config: RunnableConfig, writes: [string, unknown][], node: string): Promise<void> {
    const { thread, ns, id } = placeOf(config);
    if (id === undefined) throw new Error("Writes need a checkpoint_id.");
    // A node's writes are one record, so that a crash cannot leave it half finished.
    const places = writes.map(([channel]) => SPECIAL_WRITES[channel] ?? 0);
    for (const place of new Set(places)) {
      const group = writes.filter((_, index) => places[index] === place).map((write): Write => [node, ...write]);
      await this.#write(keyOf(thread, "writes", ns, id, node, place), await this.#encode(group));
    }
  }

  async deleteThread(thread: string): Promise<void> {
    for (const { key } of await this.#records.list(SPACE, keyOf(thread))) await this.#records.delete(SPACE, key);
  }

  #read(key: string): Promise<string | undefined> {
    return this.#records.get(SPACE, key);
  }

  async #write(key: string, value: string): Promise<void> {
    await this.#records.put(SPACE, key, value, this.#taskId);
  }

  #headKey(thread: string, ns: string): string {
    return keyOf(thread, "head", ns, this.#branch);
  }

  async #tuple(thread: string, ns: string, stored: string): Promise<CheckpointTuple> {
    const { checkpoint, metadata, parent } = await this.#decode<Saved>(stored);
    const writes = await this.#records.list(SPACE, keyOf(thread, "writes", ns, checkpoint.id));
    return {
      config: configOf(thread, ns, checkpoint.id),
      checkpoint,
      metadata,
      pendingWrites: (await Promise.all(writes.map(({ value }) => this.#decode<Write[]>(value)))).flat(),
      ...(parent && { parentConfig: configOf(thread, ns, parent) }),
    };
  }

  async #encode(value: object): Promise<string> {
    const [, json] = await this.serde.dumpsTyped(value);
    return new TextDecoder().decode(json);
  }

  async #decode<T>(json: string): Promise<T> {
    const value = await this.serde.loadsTyped("json", json);
    return json.includes('"type":"Buffer"') ? (withBuffers(value) as T) : value;
  }
}

/** The serializer leaves a Buffer as its `toJSON` wrote it, and a file without its `read`. */
function withBuffers(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withBuffers);
  if (!isObject(value) || Object.getPrototypeOf(value) !== Object.prototype) return value;
  if (value.type === "Buffer" && Array.isArray(value.data)) return Buffer.from(value.data as number[]);
  const copy = Object.fromEntries(Object.entries(value).map(([name, item]) => [name, withBuffers(item)]));
  return Buffer.isBuffer(copy.bytes) ? readable(copy as unknown as TaskFile) : copy;
}
