/** The entry point of one agent's process under a supervisor. */

import { errorInfo, messageOf, TeamError } from "../../core/errors.ts";
import { ignore } from "../../core/waiting.ts";
import type { Restarts } from "../../server/operator-routes.ts";
import { type Host, hostInProcess } from "./host.ts";
import { DRAIN_MS, surviveStrayErrors } from "./process-life.ts";
import type { Order, Report } from "./process-messages.ts";

let host: Host | undefined;
let stopping = false;
/** Only the supervisor knows these, and the agent reports them with its status. */
const restarts: Restarts = { count: 0 };

function writeLog(line: string): void {
  process.stderr.write(line);
}

function stop(drainMs: number): void {
  if (stopping) return;
  stopping = true;
  void Promise.resolve(host?.stop(drainMs)).finally(() => process.exit(0));
}

async function carryOut(order: Exclude<Order, { type: "stop" | "ping" }>): Promise<Report> {
  if (order.type === "listen") host = await hostInProcess(order.name, order.address, { ...order, writeLog, restarts });
  else surviveStrayErrors(order.share.slice, writeLog);
  if (order.type === "start") await host?.start(order.share);
  if (order.type !== "dry_run") return { type: "done", port: host?.port ?? 0 };
  const { dryRunAgent } = await import("../agent/dry-run-agent.ts");
  return { type: "found", findings: await dryRunAgent(order.share, order.scratchDir) };
}

async function obey(order: Order): Promise<void> {
  if (order.type === "stop") return stop(order.drainMs);
  if ("restarts" in order) Object.assign(restarts, order.restarts);
  if (order.type === "ping") return void process.send?.({ type: "pong" } satisfies Report, ignore);
  let report: Report;
  try {
    report = await carryOut(order);
  } catch (error) {
    const known = error instanceof TeamError ? error : new TeamError("agent_start_failed", messageOf(error));
    report = { type: "failed", error: errorInfo(known) };
  }
  process.send?.(report, ignore);
}

process.on("message", obey);
// The channel closes however the supervisor ends, even by SIGKILL, so no agent outlives it.
process.on("disconnect", () => stop(0));
process.on("SIGTERM", () => stop(DRAIN_MS));
// Ctrl-C reaches the whole process group, and the supervisor decides what it means.
process.on("SIGINT", ignore);
process.stderr.on("error", ignore);
process.stdout.on("error", ignore);
// A cluster's worker drops what is sent before it listens, so the supervisor waits for this.
process.send?.({ type: "done", port: 0 } satisfies Report, ignore);
