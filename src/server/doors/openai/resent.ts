/** Resent messages name no run. Each is found again by all that was said before it, and by its answer. */

import type { TaskView } from "../../../core/task/task-view.ts";
import { MAX_TURNS } from "../../../runtime/attempt/history.ts";
import { addressee, type Exchange, latestIn, transcriptOf } from "../core/conversation.ts";
import type { Visit } from "../core/entrance.ts";
import { openIfOwn, outcomeOf, type Run } from "../core/run.ts";
import { keyOf, runsOf, start } from "../core/start.ts";
import { contentOf } from "./reply.ts";
import type { Conversation } from "./request.ts";

/** The key of each request so far. System messages are left out, since pages put the time of day in them. */
function keysOf(exchanges: readonly Exchange[], user: string): string[] {
  let key = user;
  return exchanges.map(({ input }, index) => {
    key = keyOf("openai", key, exchanges[index - 1]?.reply, input);
    return key;
  });
}

async function runThatSaid(visit: Visit, key: string, reply: string): Promise<TaskView | undefined> {
  for (const run of await runsOf(visit, key)) {
    const view = await openIfOwn(visit, run);
    const said = view?.ending && contentOf(outcomeOf(view), { view }).trim();
    // A stream may have had a draft before it.
    if (said && (reply === said || reply.endsWith(`*\n\n${said}`))) return view;
  }
  return undefined;
}

/** Two chats that began alike, or one that was edited, part ways here, so that neither is told of the other's turns. */
async function contextAfter(visit: Visit, last: TaskView | undefined, key: string): Promise<string | undefined> {
  const latest = last && (await latestIn(visit, last.identity.contextId));
  const goesOn = latest && (latest.id === last.identity.id || latest.messageId.startsWith(key));
  return goesOn ? latest.contextId : undefined;
}

export async function runFor(visit: Visit, { earlier, input, system }: Conversation, user: string): Promise<Run> {
  const addressed = await addressee(visit, input, earlier.at(-1)?.handle);
  if (addressed) return addressed;
  const keys = keysOf([...earlier, { input }], user);
  const first = Math.max(0, earlier.length - MAX_TURNS);
  const recent = earlier.slice(first);
  const views = await Promise.all(
    recent.map(async ({ reply, handle }, index) => {
      const started = reply && !handle ? await runThatSaid(visit, keys[first + index] ?? "", reply) : undefined;
      // An exchange that asks names its run, and the one after it is that run's too.
      const named = handle ?? (reply && earlier[first + index - 1]?.handle);
      return started ?? (named ? openIfOwn(visit, named) : undefined);
    }),
  );
  const key = keys.at(-1) ?? "";
  return start(visit, {
    key,
    parts: input,
    data: system ? { attached: { system } } : undefined,
    contextId: await contextAfter(visit, views.findLast(Boolean), key),
    transcript: recent.length > 0 ? transcriptOf(recent, views) : undefined,
    isRetry: Number(visit.header("x-stainless-retry-count")) > 0,
  });
}
