/** What the console's server tells its page. Runs are not here: the page reads those over A2A. */

import type { ListedTrigger } from "../../config/triggers.ts";
import type { Peer } from "../../core/agent/agent.ts";
import type { ListedDocument } from "../../core/agent/define-agent.ts";
import type { MemoryEntry } from "../../core/agent/memory.ts";
import type { Json } from "../../core/json.ts";
import type { Approval } from "../../core/task/approval.ts";
import type { TaskState } from "../../core/task/wire.ts";

export interface Visitor {
  team: string;
  /** Null until the request shows who sent it. */
  client: { name: string; admin: boolean } | null;
  /** Some client has a token with which to sign in. */
  takesTokens: boolean;
  /** The account that started the team gets in, if need be with a token from the state folder. */
  admitsLocal: boolean;
  /** The clients whose people sign in at a provider, each with that provider's host. */
  providers: { client: string; host: string }[];
}

export interface Member extends Peer {
  /** A role's name, `run` for the team's own code, or `url` for someone else's agent. */
  kind: string;
  models: string[];
}

export interface Outline {
  entry: string;
  agents: Member[];
  edges: { from: string; to: string; review: boolean }[];
  currency?: { code: string; rate: number } | undefined;
}

export interface MemberStatus {
  name: string;
  /** An agent that someone else runs is `external`, and is not watched. */
  health: "up" | "unavailable" | "unresponsive" | "down" | "external";
  /** Why its store cannot be written, while it is `unavailable`. */
  problem?: string | undefined;
  restarts: number;
  /** What was wrong with the process that was last replaced. */
  restartReason?: "ended" | "unresponsive" | undefined;
  queue?: Record<"waiting" | "active" | "delayed" | "sleeping" | "asking" | "completed" | "failed", number> | undefined;
  details?: Json | undefined;
  /** It has documents, to which an admin may add. */
  documents?: boolean | undefined;
}

/** What an open page keeps asking, for one person. */
export interface News {
  /** Changes whenever one of their runs does. Absent while the entry agent is silent. */
  runs?: string | undefined;
  /** Those that they may answer. */
  approvals: Approval[];
  /** How many their groups have decided. */
  decided: number;
  /** The agents that did not answer, and may have more. */
  silent: string[];
}

export interface Remembered {
  entries: (MemoryEntry & { agent: string })[];
  silent: string[];
}

export interface DocumentPage {
  documents: ListedDocument[];
  /** The place of the first among the matches, from 0. */
  from: number;
  pageSize: number;
  matches: number;
  /** How many of all that the viewer may read have a problem. */
  troubled: number;
}

export interface LastRun {
  trigger: string;
  time: string;
  /** Absent once the run has been removed. */
  state: TaskState | "waiting" | undefined;
  /** For its owner alone. */
  run: string | undefined;
}

/** `last` is null if it has never run, and absent while its agent is silent. */
export type TriggerStatus = ListedTrigger & { last?: LastRun | null | undefined };
