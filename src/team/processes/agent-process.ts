/** The entry point of one agent's process under a supervisor, which holds its ports and sends it their connections. */

import type { Socket } from "node:net";
import { errorInfo, messageOf, TeamError } from "../../core/errors.ts";
import { abortable, ignore } from "../../core/waiting.ts";
import { type HttpService, httpService } from "../../server/http/listen.ts";
import type { Restarts } from "../../server/operator-routes.ts";
import { prepareAgent, type RunningAgent } from "../agent/start-agent.ts";
import { stopServing } from "./host.ts";
import { type Drain, drainOf, LINGER_MS, surviveStrayErrors } from "./process-life.ts";
import type { Order, Report } from "./process-messages.ts";
import { connectionOf, type Handle, socketOf } from "./sockets.ts";

let served: { agent: RunningAgent; http: HttpService; isSecure: boolean; drain: Drain } | undefined;
/** Only the supervisor knows these, and the agent reports them with its status. */
const restarts: Restarts = { count: 0 };

function writeLog(line: string): void {
  process.stderr.write(line);
}

function report(message: Report): void {
  process.send?.(message, ignore);
}

function giveAway(socket: Socket): void {
  const { handle, release } = connectionOf(socket);
  process.send?.({ type: "connection" } satisfies Report, handle, release);
}

/** A process that is replaced stays for its open requests, which follow their tasks to wherever those go on. */
async function stop(drain: Drain, isReplaced = false): Promise<void> {
  try {
    if (!served) return;
    const { agent, http } = served;
    if (!isReplaced) return await stopServing(agent, http, ...drain);
    const limit = AbortSignal.timeout(LINGER_MS);
    const grpcLeft = abortable(Promise.resolve(agent.grpc?.leave()), limit).catch(ignore);
    await Promise.all([agent.drain(...drain), http.connections.handOn(giveAway, limit), grpcLeft]);
    await agent.close();
  } finally {
    // After the connections that are on their way out.
    if (process.connected) process.send?.({ type: "pong" } satisfies Report, () => process.exit(0));
    else process.exit(0);
  }
}

async function carryOut(order: Exclude<Order, { type: "stop" | "ping" | "connection" }>): Promise<Report> {
  if ("share" in order) surviveStrayErrors(order.share.slice, writeLog);
  if (order.type === "dry_run") {
    const { dryRunAgent } = await import("../agent/dry-run-agent.ts");
    return { type: "found", findings: await dryRunAgent(order.share, order.scratchDir) };
  }
  if (order.type === "prepare") {
    const { share, tls, resume } = order;
    const http = await httpService(share.slice.name, { tls });
    // With this a server starts to watch its connections for timeouts.
    http.server.emit("listening");
    const agent = await prepareAgent(share, { resume, writeLog, restarts });
    served = { agent, http, isSecure: !!tls, drain: drainOf(share.slice.shared) };
  } else if (order.type === "retire") await served?.agent.retire(order.terms);
  else {
    await served?.agent.begin(order.takesOver);
    served?.http.serve(served.agent.app);
  }
  return { type: "done" };
}

async function obey(order: Order, handle?: Handle): Promise<void> {
  if (order.type === "stop") return stop(order.drain, order.isReplaced);
  if (order.type === "connection") {
    const { protocol } = order;
    const server = protocol === "http" ? served?.http.server : served?.agent.grpc?.server;
    if (handle) server?.emit("connection", socketOf(handle, protocol === "http" && !served?.isSecure));
    return report({ type: "taken", protocol });
  }
  if ("restarts" in order) Object.assign(restarts, order.restarts);
  if (order.type === "ping") return report({ type: "pong" });
  try {
    report(await carryOut(order));
  } catch (error) {
    const known = error instanceof TeamError ? error : new TeamError("agent_start_failed", messageOf(error));
    report({ type: "failed", error: errorInfo(known) });
  }
}

process.on("message", (order, handle) => obey(order as Order, handle as Handle | undefined));
// The channel closes however the supervisor ends, even by SIGKILL, so no agent outlives it.
process.on("disconnect", () => stop([0, 0]));
process.on("SIGTERM", () => stop(served?.drain ?? [0, 0]));
// Ctrl-C reaches the whole process group, and the supervisor decides what it means.
process.on("SIGINT", ignore);
process.stderr.on("error", ignore);
process.stdout.on("error", ignore);
report({ type: "done" });
