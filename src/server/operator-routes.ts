import { createPrivateKey } from "node:crypto";
import { PROOF_PATH, proveAddress } from "../a2a/address-proof.ts";
import { instanceOf } from "../config/state-folder.ts";
import type { Probe } from "../core/agent/define-agent.ts";
import { type ErrorInfo, errorInfo, messageOf, TeamError } from "../core/errors.ts";
import type { Json } from "../core/json.ts";
import { redactor } from "../core/redaction/logger.ts";
import type { TaskState } from "../core/task/wire.ts";
import { abortable } from "../core/waiting.ts";
import type { Store } from "../store/store.ts";
import { type App, credentialsOf } from "./http/context.ts";
import type { AgentServices } from "./services.ts";
import { viewerIn } from "./viewer.ts";

/** Less than the time for which `status` and `ask` wait for an answer. */
const STORE_TIMEOUT_MS = 2000;

const STORE_SILENT: ErrorInfo = {
  code: "store_unavailable",
  message: `The store cannot be written: it has not answered for ${STORE_TIMEOUT_MS / 1000} s.`,
  hint: "Check the database or the disk, and whether another program holds a lock on it.",
  transient: true,
};

export interface Health {
  status: "ok" | "unavailable";
  team: string;
  agent: string;
  /** Tells this team from one of the same name that has another state folder. */
  instance: string;
  /** Why the store cannot be written. */
  error?: ErrorInfo | undefined;
}

export type RestartReason = "ended" | "unresponsive";

/** How often a supervisor has replaced a process of this agent. */
export interface Restarts {
  count: number;
  last?: { reason: RestartReason; at: string };
}

export interface AgentStatus extends Omit<Health, "status"> {
  pid: number;
  restarts: Restarts | undefined;
  /** Absent while the store cannot be read. */
  queue: Record<"waiting" | "active" | "delayed" | "sleeping" | "asking" | "completed" | "failed", number> | undefined;
  /** What the agent's code has to say, such as the state of a document index. */
  details: Json;
  /** It has documents, to which the operator may add. */
  documents: boolean;
}

/** Gives up on a store that is silent, as a frozen server or a cut network is. */
function withStoreTimeout<T>(work: Promise<T>): Promise<T> {
  return abortable(work, AbortSignal.timeout(STORE_TIMEOUT_MS));
}

async function queueOf(store: Store): Promise<AgentStatus["queue"]> {
  const counts = await store.counts();
  const total = (wanted: TaskState): number =>
    counts.reduce((sum, { state, count }) => sum + (state === wanted ? count : 0), 0);
  const ended = { asking: total("input-required"), completed: total("completed"), failed: total("failed") };
  const load = await store.load(Date.now());
  const sleeping = Math.max(0, total("submitted") + total("working") - load.active - load.waiting - load.delayed);
  return { ...load, sleeping, ...ended };
}

export function proofRoute(app: App, privateKey: string): void {
  const key = createPrivateKey(privateKey);
  app.get(`${PROOF_PATH}/:nonce`, (c) => c.text(proveAddress(c.req.param("nonce"), c.env?.incoming?.socket, key)));
}

/** Health and the proof are for anyone. Every route that is added under /operator/ after this needs the operator's token. */
export function operatorRoutes(app: App, { slice, grant, gate, runtime, hooks, restarts }: AgentServices): void {
  const identity = { team: slice.team, agent: slice.name, instance: instanceOf(slice.stateDir) };
  const storeError = (): Promise<ErrorInfo | undefined> =>
    withStoreTimeout(runtime.presence.checkStore()).then(
      () => undefined,
      (error: unknown) => (error instanceof TeamError ? errorInfo(error) : STORE_SILENT),
    );

  app.get("/health", async (c) => {
    const error = await storeError();
    const health: Health = { status: error ? "unavailable" : "ok", ...identity, error };
    return c.json(health, error ? 503 : 200);
  });

  proofRoute(app, grant.privateKey);

  app.use("/operator/*", async (c, next) => {
    await gate.admitOperator(credentialsOf(c));
    return next();
  });

  app.get("/operator/probes", async () => {
    const failed = (error: unknown): Probe[] => [{ subject: "probe", ok: false, detail: messageOf(error) }];
    return Response.json(redactor(slice.secrets)(await hooks.probe().catch(failed)));
  });

  app.get("/operator/status", async (c) => {
    const [error, queue, details] = await Promise.all([
      storeError(),
      withStoreTimeout(queueOf(runtime.log.store)).catch(() => undefined),
      withStoreTimeout(hooks.status(viewerIn(c))).catch(() => undefined),
    ]);
    const code = { details: details ?? null, documents: !!hooks.documents };
    const status: AgentStatus = { ...identity, pid: process.pid, error, restarts, queue, ...code };
    return Response.json(status);
  });
}
