/** What a supervisor and an agent's process say to each other. Secrets travel here, never in arguments. */

import type { ErrorInfo } from "../../core/errors.ts";
import type { Finding } from "../../runtime/dry-run.ts";
import type { Address } from "../../server/http/listen.ts";
import type { Restarts } from "../../server/operator-routes.ts";
import type { Share } from "../slices.ts";

export type Order =
  | { type: "listen"; name: string; address: Address; resume: boolean }
  | { type: "start"; share: Share; restarts: Restarts }
  | { type: "dry_run"; share: Share; scratchDir: string }
  | { type: "ping"; restarts: Restarts }
  | { type: "stop"; drainMs: number };

export type Report =
  | { type: "done"; port: number }
  | { type: "failed"; error: ErrorInfo }
  | { type: "pong" }
  | { type: "found"; findings: Finding[] };
