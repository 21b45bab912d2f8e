import type { Agent, Skill } from "../core/agent/agent.ts";
import type { GraphNode } from "../core/agent/graph-node.ts";
import type { ModelChoice, Price } from "../core/model/model.ts";
import type { RuleLists } from "../core/policy/rules.ts";
import type { Logger, Redact } from "../core/redaction/logger.ts";
import type { Approval } from "../core/task/approval.ts";
import type { Limits } from "../core/task/extension.ts";
import type { Queue } from "../queue/queue.ts";
import type { Memories } from "../store/memories.ts";
import type { Retention } from "../store/store.ts";
import type { TaskLog } from "../store/task-log.ts";
import type { Clock } from "./clock.ts";
import type { Events } from "./events.ts";
import type { Seals } from "./journal/outcomes.ts";
import type { Peers } from "./peers.ts";
import type { Accounts } from "./spending/accounts.ts";

/** Everything that one agent's runtime is given. */
export interface Environment {
  team: string;
  name: string;
  agent: Agent;
  /** The agent skips finished work by checkpoints of its own, so it may ask for recorded results in any order. */
  checkpointed: boolean;
  /** For a graph, the node that the calling code runs in. */
  currentNode: (() => GraphNode | undefined) | undefined;
  /** Absent for the first. */
  revision: number | undefined;
  checkInput: ((data: unknown) => Promise<unknown>) | undefined;
  skills: readonly Skill[];
  log: TaskLog;
  memories: Memories;
  queue: Queue;
  peers: Peers;
  events: Events;
  /** Wakes a task of the calling agent of that name. */
  callers: ReadonlyMap<string, (task: string) => Promise<void>>;
  clock: Clock;
  rules: RuleLists;
  /** The groups that can have members, or null if any can. */
  groups: readonly string[] | null;
  /** Stores the duty to tell the `notify` address of an approval that is about to wait. */
  announce?(taskId: string, approval: Approval): Promise<void>;
  models: ModelChoice;
  keepsPrompts: boolean;
  /** For a model that the agent calls with a client of its own. */
  priceOf(model: string): Promise<Price | undefined>;
  variables: Readonly<Record<string, string>>;
  limits: Limits;
  /** Only at an agent where runs begin. */
  accounts?: Accounts | undefined;
  concurrency: number;
  maxQueued: number;
  /** How often a task that failed for a passing reason is run again. */
  retries: number;
  /** How long a peer may be silent before the task that waits for it leaves memory. */
  parkAfterMs: number;
  /** How long a silent process keeps its tasks. */
  leaseMs: number;
  keep: { ageMs?: number | undefined; count?: Retention["count"] };
  logger: Logger;
  /** Where the logger writes, as a hint names that. */
  logPlace: string;
  redact: Redact;
  seals: Seals;
  secrets: readonly string[];
}
