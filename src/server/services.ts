import type { Gate } from "../access/gate.ts";
import type { AccessGrant } from "../access/grant.ts";
import type { Slice } from "../config/slice.ts";
import type { Documents, Erasable, Erased, Probe, Viewer } from "../core/agent/define-agent.ts";
import type { Json } from "../core/json.ts";
import type { Logger } from "../core/redaction/logger.ts";
import type { AgentCard } from "../core/task/wire.ts";
import type { Eraser } from "../runtime/erasure/eraser.ts";
import type { Peers } from "../runtime/peers.ts";
import type { Runtime } from "../runtime/runtime.ts";
import type { TaskHandler } from "./a2a/task-handler.ts";
import type { Restarts } from "./operator-routes.ts";

/** What an agent's own code tells the operator. */
export interface AgentHooks {
  probe(): Promise<Probe[]>;
  status(viewer: Viewer): Promise<Json>;
  documents: Documents | undefined;
  erasable(erased: Erased): Promise<Erasable | undefined>;
}

/** What one agent's routes are built from. */
export interface AgentServices {
  slice: Slice;
  grant: AccessGrant;
  gate: Gate;
  card: AgentCard;
  /** For callers that the gate admits: it has the private skills too. */
  extendedCard: AgentCard;
  handler: TaskHandler;
  runtime: Runtime;
  eraser: Eraser;
  peers: Peers;
  hooks: AgentHooks;
  logger: Logger;
  /** Absent for an agent that no supervisor watches. */
  restarts?: Restarts | undefined;
  /** Registers something to end when the agent stops. */
  onStop(stop: () => void | Promise<void>): void;
}
