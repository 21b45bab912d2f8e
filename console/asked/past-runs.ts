import { extensionOf, type TaskData } from "../../src/core/task/extension.ts";
import { stateOf, type TaskState, type WireTask } from "../../src/core/task/wire.ts";
import { call } from "../../src/react/rpc.ts";
import { entryAgent } from "../shell/api.ts";

export interface PastRun {
  key: string;
  conversation: string;
  title: string;
  state: TaskState | "waiting";
  createdAt: number;
  /** When its state last changed, which is the order of the agent's list. */
  changedAt: number;
  durationMs: number;
  costUsd: number | null;
  /** Where a search found a word that the title lacks. */
  passage: string | undefined;
}

export interface RunPage {
  runs: PastRun[];
  total: number;
  next: string | undefined;
}

interface RunFilter {
  search?: string;
  contextId?: string;
  statusTimestampAfter?: string;
  pageToken?: string;
  pageSize?: number;
}

function pastRunOf(task: WireTask): PastRun {
  const { title = "", createdAt = 0, durationMs = 0, usage, passage, waiting } = extensionOf<TaskData>(task) ?? {};
  return {
    key: task.id,
    conversation: task.contextId,
    title,
    state: waiting ? "waiting" : (stateOf(task.status.state) ?? "working"),
    createdAt: new Date(createdAt).getTime(),
    changedAt: Date.parse(task.status.timestamp ?? ""),
    durationMs,
    costUsd: usage?.costUsd ?? null,
    passage,
  };
}

export async function listRuns(filter: RunFilter, signal?: AbortSignal): Promise<RunPage> {
  type Listed = { tasks?: WireTask[]; totalSize?: number; nextPageToken?: string };
  const page = await call<Listed>(entryAgent(), "ListTasks", { ...filter, historyLength: 0 }, signal);
  return { runs: (page.tasks ?? []).map(pastRunOf), total: page.totalSize ?? 0, next: page.nextPageToken || undefined };
}

/** Conversations with the latest first, each read from its first request down. Of two copies of a run, the newer counts. */
export function byConversation(runs: readonly PastRun[]): (PastRun & { followUp: boolean })[] {
  const conversations = new Map<string, Map<string, PastRun>>();
  for (const run of runs.toSorted((a, b) => b.changedAt - a.changedAt)) {
    const members = conversations.get(run.conversation) ?? new Map<string, PastRun>();
    conversations.set(run.conversation, members.set(run.key, members.get(run.key) ?? run));
  }
  return [...conversations.values()].flatMap((members) =>
    [...members.values()]
      .sort((a, b) => a.createdAt - b.createdAt)
      .map((run, index) => ({ ...run, followUp: index > 0 })),
  );
}
