import type { Agent, Task } from "../core/agent/agent.ts";
import type { ReviewContext } from "./context.ts";
import type { ReviewGrant } from "./grant.ts";
import { throwUnvouched, unvouched, unvouchedCall } from "./unvouched.ts";

/** With no review at or below an agent, all that is left to do is to drop claims of one. */
function plainAgent(agent: Agent, hasPeers: boolean): Agent {
  const guarded = (task: Task): Task => ({ ...task, call: unvouchedCall.bind(undefined, task) as Task["call"] });
  return async (task) => {
    try {
      const reply = await agent(hasPeers ? guarded(task) : task);
      return typeof reply === "object" && reply !== null ? unvouched(reply) : reply;
    } catch (error) {
      return throwUnvouched(error);
    }
  };
}

/** Wraps every agent. Nothing else sets a reply's `review` and `verdicts`. */
export async function withReview(
  agent: Agent,
  { review, ...context }: Omit<ReviewContext, "review"> & { review?: ReviewGrant | undefined },
): Promise<Agent> {
  if (!review) return plainAgent(agent, context.slice.peers.length > 0);
  return (await import("./reviewed-agent.ts")).reviewedAgent(agent, { ...context, review });
}
