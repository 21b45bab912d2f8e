/** Only the runtime may say that work was reviewed, so what agents and strangers claim is dropped. */

import type { CallOptions, PeerReply, Task } from "../core/agent/agent.ts";
import type { Content, Reply } from "../core/agent/content.ts";
import { TeamError } from "../core/errors.ts";
import { unawaited } from "../core/waiting.ts";

export function unvouched({ verdicts, review, ...reply }: Reply): Reply {
  return reply;
}

export function throwUnvouched(error: unknown): never {
  if (error instanceof TeamError && error.partial) Object.assign(error, { partial: unvouched(error.partial) });
  throw error;
}

export function unvouchedCall(
  task: Task,
  peer: string,
  input: string | Content,
  options?: CallOptions,
): Promise<PeerReply> {
  const answer = task
    .call(peer, input, options)
    .then((reply) => ({ ...reply, verdicts: [], review: "none" as const }), throwUnvouched);
  return unawaited(answer);
}
