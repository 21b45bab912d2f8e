import { instanceOf } from "../config/state-folder.ts";
import type { Json } from "../core/json.ts";
import type { TaskState } from "../core/wire.ts";
import { type App, evidenceOf } from "./http-context.ts";
import type { AgentServices } from "./services.ts";

export interface Health {
  status: "ok";
  team: string;
  agent: string;
  /** Tells this team from one of the same name that has another state folder. */
  instance: string;
}

export interface AgentStatus {
  pid: number;
  queue: { waiting: number; active: number; delayed: number; asking: number; completed: number; failed: number };
  /** What the role has to say, such as the state of a document index. */
  details: Json;
}

/** Health for anyone, and figures for the operator's credential, which opens no task. */
export function operatorRoutes(app: App, { slice, gate, runtime, role }: AgentServices): void {
  const health: Health = { status: "ok", team: slice.team, agent: slice.name, instance: instanceOf(slice.stateDir) };
  app.get("/health", (c) => c.json(health));

  app.get("/operator/status", async (c) => {
    await gate.admitOperator(evidenceOf(c));
    const { store } = runtime.log;
    const counts = await store.counts();
    const total = (wanted: TaskState): number =>
      counts.reduce((sum, { state, count }) => sum + (state === wanted ? count : 0), 0);
    const ended = { asking: total("input-required"), completed: total("completed"), failed: total("failed") };
    const queue = { ...(await store.load(Date.now())), ...ended };
    const status: AgentStatus = { pid: process.pid, queue, details: (await role.status?.()) ?? null };
    return Response.json(status);
  });
}
