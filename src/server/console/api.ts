/** What the console's server tells its page. Runs are not here: the page reads those over A2A. */

import type { Peer } from "../../core/agent/agent.ts";
import type { Json } from "../../core/json.ts";

export interface Visitor {
  team: string;
  /** Null until the request shows who sent it. */
  client: { name: string; admin: boolean } | null;
  /** Some client has a token with which to sign in. */
  takesTokens: boolean;
  /** The account that started the team gets in, if need be with a token from the state folder. */
  admitsLocal: boolean;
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
