import type { AccessGrant } from "../access/grant.ts";
import type { Slice } from "../config/slice.ts";
import type { Agent } from "../core/agent.ts";
import type { Reply } from "../core/content.ts";
import { errorInfo, TeamError } from "../core/errors.ts";

function unvouched({ verdicts, review, ...reply }: Reply): Reply {
  return reply;
}

/** Only the runtime may say that work was reviewed, so whatever the agent claims is dropped. */
export function withReview(agent: Agent, _slice: Slice, _grant: AccessGrant): Agent {
  return async (task) => {
    try {
      const reply = await agent(task);
      return typeof reply === "object" && reply !== null ? unvouched(reply) : reply;
    } catch (error) {
      if (!(error instanceof TeamError) || !error.partial?.review || error.partial.review === "none") throw error;
      throw TeamError.from(errorInfo(error), unvouched(error.partial));
    }
  };
}
