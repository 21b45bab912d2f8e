/** Lists and decides groups' approvals at one agent, as a client. */

import { TeamError } from "../../core/errors.ts";
import type { Approval, Decision } from "../../core/task/approval.ts";
import { approvalNotFound } from "../../runtime/approvals.ts";
import { exchange, type Target } from "./exchange.ts";

export function approvalPath(id: string): string {
  if (!/^\w+$/.test(id)) throw approvalNotFound(id);
  return `/approvals/${id}`;
}

export async function approvalsAt(target: Target): Promise<Approval[]> {
  return (await exchange<{ approvals: Approval[] }>(target, "/approvals")).approvals;
}

export function decideAt(target: Target, id: string, approved: boolean): Promise<Decision> {
  return exchange(target, approvalPath(id), { approved });
}

/** An id does not say which agent asked, so each is tried until one knows it. */
export async function decideAtAny(
  agents: readonly string[],
  id: string,
  decide: (agent: string) => Promise<Decision>,
): Promise<Decision> {
  for (const agent of agents) {
    try {
      return await decide(agent);
    } catch (error) {
      if (!(error instanceof TeamError && error.code === "approval_not_found")) throw error;
    }
  }
  throw approvalNotFound(id);
}
