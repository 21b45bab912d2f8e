/** Lists and decides groups' approvals at one agent, as a client. */

import { type OriginAccess, readText, send } from "../../a2a/client/http.ts";
import { bearer } from "../../access/peer-credentials.ts";
import { TeamError } from "../../core/errors.ts";
import type { Approval, Decision } from "../../core/task/approval.ts";
import { approvalNotFound } from "../../runtime/approvals.ts";

const TIMEOUT_MS = 30_000;

interface Target extends Partial<Pick<OriginAccess, "tls" | "portKeys">> {
  url: string;
  token: string | undefined;
}

async function exchange<Answer>({ url, token, tls, portKeys }: Target, path: string, body?: object): Promise<Answer> {
  const response = await send(url + path, {
    ...{ method: body ? "POST" : "GET", body: body && JSON.stringify(body), signal: AbortSignal.timeout(TIMEOUT_MS) },
    ...{ headers: { "content-type": "application/json", ...bearer(token) }, tls, portKeys },
  });
  const answer = JSON.parse(await readText(response));
  if (response.statusCode !== 200) throw TeamError.from(answer.error);
  return answer;
}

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

/** Run ids sort by time. */
export function oldestFirst(approvals: readonly Approval[]): Approval[] {
  return approvals.toSorted((a, b) => a.run.localeCompare(b.run));
}
