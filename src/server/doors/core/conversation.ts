/** A conversation that the client keeps, and resends with each request. */

import { TeamError } from "../../../core/errors.ts";
import { saysMore } from "../../../core/task/approval.ts";
import type { PastTurn } from "../../../core/task/events.ts";
import { HANDLE, runIdOf } from "../../../core/task/handle.ts";
import { textOf } from "../../../core/task/parts.ts";
import type { TaskView } from "../../../core/task/task-view.ts";
import type { Part } from "../../../core/task/wire.ts";
import type { TaskRow } from "../../../store/store.ts";
import type { Visit } from "./entrance.ts";
import { answer, openIfOwn, type Run } from "./run.ts";

const RUN_ALONE = new RegExp(`^${HANDLE.source}$`);

/** A person's message, and what the client shows as its answer. */
export interface Exchange {
  input: Part[];
  reply?: string | undefined;
  /** The run that gave the reply, if the reply says so. */
  handle?: string | undefined;
}

export function addReply(exchanges: Exchange[], text: string, handle: string | undefined): void {
  // A greeting that the page puts first answers nothing.
  const last = exchanges.at(-1);
  if (!last) return;
  last.reply = last.reply ? `${last.reply}\n\n${text}` : text;
  last.handle = handle;
}

/** Takes the last exchange off, and gives what it asks. */
export function takeRequest(exchanges: Exchange[]): Part[] {
  const last = exchanges.pop();
  if (last && !last.reply && last.input.some(({ text }) => text === undefined || text.trim())) return last.input;
  throw new TeamError("invalid_params", "There is nothing to ask.", {
    hint: "End `messages` with a user's message that has text or a file.",
  });
}

/** The run that a message is meant for, unless it is a new request: it answers the last question, or is a run's id. */
export async function addressee(visit: Visit, input: Part[], last: string | undefined): Promise<Run | undefined> {
  const text = textOf(input).trim();
  const named = input.length === 1 && RUN_ALONE.test(text) && (await openIfOwn(visit, text));
  if (named) return { view: named, joined: true };
  if (last === undefined || last === runIdOf(last)) return undefined;
  const view = await openIfOwn(visit, last);
  const run = view && (await answer(visit, view, last, input));
  // Once the run is over, the chat goes on. Only a yes or no is told that it came too late.
  return run?.unheard === "closed" && run.view.ending && saysMore({ parts: input }) ? undefined : run;
}

/** An ended run stands for its exchanges, with its sources, data and files. Any other is only what the client says. */
export function transcriptOf(exchanges: readonly Exchange[], views: readonly (TaskView | undefined)[]): PastTurn[] {
  const turns = exchanges.map(({ input, reply }, index) => {
    const view = views[index];
    return view?.ending ? view.identity.id : { input, reply };
  });
  return [...new Set(turns)];
}

export async function latestIn({ services, owner }: Visit, contextId: string): Promise<TaskRow | undefined> {
  return (await services.runtime.log.store.list({ owner, contextId, limit: 1 }))[0];
}
