/**
 * Who may read what was made from restricted files. The agent that reads such a file says so in its reply, every call
 * and reply passes that on, and the agent that saves acts on it.
 */

import * as z from "zod";
import type { Agent, CallOptions, Task } from "../../core/agent/agent.ts";
import type { Content, Reply } from "../../core/agent/content.ts";
import { isReply } from "../../core/agent/reply.ts";
import { TeamError } from "../../core/errors.ts";

const audience = z.array(z.array(z.string()));

/** A reader needs one group of each list. With no list, it is everyone's. */
export type Audience = z.output<typeof audience>;

/** Whether all who are in the audience of a place are in that of the content too. */
export function isWithin(place: Audience, content: Audience): boolean {
  return content.every((allowed) => place.some((groups) => groups.every((group) => allowed.includes(group))));
}

/** Those who are in all of these. */
export function narrowest(...audiences: Audience[]): Audience {
  const all: Audience = [];
  for (const groups of audiences.flat()) if (!isWithin(all, [groups])) all.push(groups);
  return all;
}

function audienceIn(carrier: Pick<Reply, "attached"> | undefined): Audience {
  const given = carrier?.attached?.audience;
  return (given && audience.safeParse(given).data) || [];
}

/** Whatever an agent has been told, by its caller or earlier in its conversation, may be in all that it says next. */
export function audienceSoFar(task: Task): Audience {
  return narrowest(audienceIn(task), ...task.history.map(({ reply }) => audienceIn(reply)));
}

export function restrictedTo<Kind extends Reply>(reply: Kind, readers: Audience): Kind {
  if (readers.length === 0) return reply;
  return { ...reply, attached: { ...reply.attached, audience: narrowest(audienceIn(reply), readers) } };
}

/** Makes an agent's calls and its reply carry the audience. Other teams' agents, the `strangers`, are not told it. */
export function passingAudience(agent: Agent, strangers: readonly string[]): Agent {
  return async (task) => {
    let known = audienceSoFar(task);
    if (known.length === 0 && task.peers.length === 0) return agent(task);
    const learn = (reply: Reply | undefined): void => {
      known = narrowest(known, audienceIn(reply));
    };
    function call(peer: string, input: string | Content, options: CallOptions = {}) {
      const tells = known.length > 0 && !strangers.includes(peer);
      const calling = task.call(
        peer,
        input,
        tells ? { ...options, hints: { ...options.hints, audience: known } } : options,
      );
      calling.then(learn, (error: unknown) => error instanceof TeamError && learn(error.partial));
      return calling;
    }
    try {
      const returned = await agent({ ...task, call } as Task);
      if (known.length === 0) return returned;
      const reply = typeof returned === "object" ? returned : { text: returned ?? "" };
      return isReply(reply) ? restrictedTo(reply, known) : reply;
    } catch (error) {
      if (error instanceof TeamError && error.partial)
        Object.assign(error, { partial: restrictedTo(error.partial, known) });
      throw error;
    }
  };
}
