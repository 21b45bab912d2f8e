/** Handing a task on to a better-suited peer. It is a `task.call`, so the run's depth and budget bound it. */

import * as z from "zod";
import { TeamError } from "../errors.ts";
import { progressIn } from "../text/language.ts";
import type { CallOptions, Peer, Task } from "./agent.ts";
import type { Reply, TaskFile } from "./content.ts";

const CARRIED_TURNS = 6;
const CARRIED_CHARS = 2000;

export type HandoffContext = {
  /** Each agent that the task was handed to, this one last, and why. */
  trail: { to: string; reason: string }[];
  /** The last turns of the conversation in which the task began. */
  turns: { asked: string; answered: string }[];
};

const context: z.ZodType<HandoffContext> = z.object({
  trail: z.array(z.object({ to: z.string(), reason: z.string() })),
  turns: z.array(z.object({ asked: z.string(), answered: z.string() })),
});

/** How the task came here. Both lists are empty unless it was handed on. */
export function handoffContext(task: Task): HandoffContext {
  return context.safeParse(task.attached.handoff).data ?? { trail: [], turns: [] };
}

/** The peers that the task has not been handed to yet. */
export function handoffTargets(task: Task): Peer[] {
  const { trail } = handoffContext(task);
  return task.peers.filter(({ name }) => !trail.some(({ to }) => to === name));
}

interface HandoffOptions extends Pick<CallOptions, "hints"> {
  reason: string;
  /** Files of earlier turns, which go along with the request's own. */
  files?: TaskFile[];
}

/** Gives the task, with its files and its conversation, to `peer`, whose reply is the one to return. */
export async function handoff(task: Task, peer: string, { reason, files = [], hints }: HandoffOptions): Promise<Reply> {
  const received = handoffContext(task);
  const trail = [...received.trail, { to: peer, reason }];
  if (received.trail.some(({ to }) => to === peer)) {
    throw new TeamError("handoff_loop", `The task is going round: ${trail.map(({ to }) => to).join(" → ")}.`, {
      hint: "Make the agents' cards say more clearly whose work this is.",
    });
  }
  const own = task.history.slice(-CARRIED_TURNS).map(({ input, reply }) => ({
    asked: input.text.slice(0, CARRIED_CHARS),
    answered: reply?.text.slice(0, CARRIED_CHARS) ?? "",
  }));
  const turns = received.trail.length > 0 ? received.turns : own;
  task.note("handoff", { to: peer, reason });
  progressIn(task, { en: `Handing over to ${peer}: ${reason}`, ko: `${peer}에게 넘기는 중: ${reason}` });
  const given = task.input.files ?? [];
  const added = files.filter((file) => !given.some(({ name }) => name === file.name));
  const input = added.length > 0 ? { ...task.input, files: [...added, ...given] } : task.input;
  return task.call(peer, input, { attached: { ...task.attached, handoff: { trail, turns } }, hints, stream: true });
}
