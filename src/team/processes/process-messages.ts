/** What a supervisor and an agent's process say to each other. Secrets travel here, never in arguments. */

import type { ServerTls } from "../../access/tls.ts";
import type { ErrorInfo } from "../../core/errors.ts";
import type { Finding } from "../../runtime/dry-run.ts";
import type { Restarts } from "../../server/operator-routes.ts";
import type { Terms } from "../agent/start-agent.ts";
import type { Share } from "../slices.ts";
import type { Drain } from "./process-life.ts";

export type Protocol = "http" | "grpc";

export type Order =
  | { type: "prepare"; share: Share; tls: ServerTls | undefined; resume: boolean; restarts: Restarts }
  | { type: "begin"; takesOver?: boolean }
  | { type: "dry_run"; share: Share; scratchDir: string }
  /** Its handle comes with it. */
  | { type: "connection"; protocol: Protocol }
  | { type: "ping"; restarts: Restarts }
  | { type: "retire"; terms: Terms }
  /** With `isReplaced`, other processes take its tasks and its connections. */
  | { type: "stop"; drain: Drain; isReplaced: boolean };

export type Report =
  | { type: "done" }
  | { type: "taken"; protocol: Protocol }
  /** An idle HTTP connection, for its successor. */
  | { type: "connection" }
  | { type: "failed"; error: ErrorInfo }
  | { type: "pong" }
  | { type: "found"; findings: Finding[] };
