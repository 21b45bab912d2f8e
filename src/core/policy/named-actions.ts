/** A step or a call is an action only where a rule names it. */

import type { Agent, CallOptions, Step, StepOptions, Task } from "../agent/agent.ts";
import { type Content, toContent } from "../agent/content.ts";
import { sha256 } from "../ids.ts";
import { whenRead } from "../task/parts.ts";
import type { Action, ActionKind } from "./action.ts";

export type NamedAction = Action & { signal?: AbortSignal | undefined };

/** As `task.act`, for an action that leaves no trace unless a rule names it. */
export type ActIfNamed = <T>(action: NamedAction, run: () => Promise<T>) => Promise<T>;

/** The runtime leaves it out of a task that no rule concerns. */
export const ACT_IF_NAMED: unique symbol = Symbol("act if named");

export function callOf(peer: string): ActionKind {
  return { name: `call ${peer}`, aliases: [peer] };
}

function callAction(peer: string, { text, data = null, files = [] }: Content, options?: CallOptions): NamedAction {
  const named = files.map(({ name, url, bytes }) => ({ name, content: url ?? sha256(bytes ?? "") }));
  return { ...callOf(peer), details: { text, data, files: named }, signal: options?.signal };
}

/**
 * Puts the calls of an agent's own code under its rules, and with `steps` its steps too. What review does around
 * the agent is not the agent's doing, and so stays outside.
 */
export function withNamedActions(agent: Agent, { steps }: { steps: boolean }): Agent {
  return (task: Task & { [ACT_IF_NAMED]?: ActIfNamed }) => {
    const act = task[ACT_IF_NAMED];
    if (!act) return agent(task);
    const call = (peer: string, input: string | Content, options?: CallOptions) =>
      whenRead(toContent(input), (content) =>
        act(callAction(peer, content, options), () => task.call(peer, content, options)),
      );
    const step = (name: string, run: (step: Step) => unknown, options?: StepOptions) =>
      act({ name, key: options?.key }, () => task.step(name, run, options));
    return agent({ ...task, call, ...(steps && { step }) } as Task);
  };
}
