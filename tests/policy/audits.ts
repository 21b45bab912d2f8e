import { type Audit, auditOf } from "../../src/core/task/audit.ts";
import { RemoteTask } from "../../src/core/task/remote-task.ts";
import type { TestTeam } from "../../src/testing.ts";
import { rpc } from "../support/teams.ts";

export const CLIENTS = {
  alice: { token: "alice-token-0123456789" },
  bob: { token: "bob-token-0123456789", groups: ["staff"] },
};

/** The audit of one of alice's runs, from what any A2A client of hers is given. */
export async function auditAt(running: TestTeam, run: string): Promise<Audit> {
  const { result } = await rpc(
    running.url(),
    "GetTask",
    { id: run },
    { authorization: `Bearer ${CLIENTS.alice.token}` },
  );
  return auditOf(new RemoteTask({ task: result }), "alice");
}
