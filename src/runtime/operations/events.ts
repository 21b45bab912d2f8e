/** `task.waitFor` and `task.emit`. */

import type { EventOptions, WaitOptions } from "../../core/agent/agent.ts";
import { TeamError } from "../../core/errors.ts";
import { derivedId } from "../../core/ids.ts";
import type { AnySchema } from "../../core/schema/schema.ts";
import { jsonSchemaIfAny, parseWith } from "../../core/schema/standard-schema.ts";
import { eventJson, eventName } from "../../core/task/sent-event.ts";
import type { TaskView } from "../../core/task/task-view.ts";
import { ignore } from "../../core/waiting.ts";
import type { Waiter } from "../../store/mailbox.ts";
import { senderOfTasks } from "../events.ts";
import type { Performance } from "../journal/operation.ts";
import type { TaskParts } from "./task.ts";
import { setDeadline, untilDeadline } from "./waits.ts";

/** Every try of an operation has the same id, in a `retry` too. */
export function idOf({ submission, identity }: TaskView, key: string): string {
  return derivedId(submission?.origin ?? identity.id, key);
}

/** The data as the schema gives it. */
async function parsed(name: string, schema: AnySchema | undefined, data: unknown): Promise<unknown> {
  if (!schema) return data;
  const { value, problem } = await parseWith(schema, data);
  if (!problem) return value;
  throw new TeamError("event_invalid", `The event "${name}" does not fit the schema: ${problem}`, {
    hint: "Have its sender send it again, corrected, or mend the schema. Then `a2a-team retry RUN` goes on. An agent may also catch `event_invalid` and wait again.",
  });
}

async function awaitEvent(
  { env, attempt }: TaskParts,
  performance: Performance,
  name: string,
  { timeout, schema }: EventOptions,
): Promise<{ data: unknown } | null> {
  const { key, branch } = performance;
  const { view, recording, pace } = attempt;
  const jsonSchema = schema && jsonSchemaIfAny(schema, "The event's schema");
  const until = setDeadline(attempt, performance, timeout);
  const waiter: Waiter = {
    id: idOf(view, key),
    taskId: view.identity.id,
    name,
    deadline: Math.floor(branch.deadline ?? Number.MAX_SAFE_INTEGER),
    schema: jsonSchema ? JSON.stringify(jsonSchema) : null,
  };
  const earlier = recording.earlier.get(key);
  const failedBefore = earlier?.inDoubt === false;

  for (let leaving = false; ; ) {
    const { wakes } = view;
    const delivery = await attempt.outlast(() => env.events.take(waiter, leaving));
    if (delivery) {
      const { data, taskId } = delivery;
      const wasRefused =
        failedBefore && taskId !== waiter.taskId && schema && (await parseWith(schema, data)).problem !== undefined;
      // The run that this one retries failed over this very event, so this one waits for a better.
      if (wasRefused) await attempt.outlast(() => env.log.store.mailbox.discard({ id: waiter.id, taskId }));
      else return parsed(name, schema, data).then(() => ({ data }));
    } else if (leaving) return null;
    else {
      branch.waiting = { kind: "event", name, ...until };
      pace.review();
      leaving = !(await untilDeadline(attempt, branch, () => view.wakes > wakes || undefined));
      // A task that parked while it looks would never be woken for this event again.
      branch.waiting = undefined;
    }
  }
}

export function waitFor(parts: TaskParts, name: string, options: EventOptions = {}): Promise<unknown> {
  // As with a sleep, its timeout and schema are no part of its name, so the code may change them while it waits.
  return parts.journal.run({
    kind: "waitFor",
    name: String(name),
    identity: options.key ?? null,
    signal: options.signal,
    perform: (performance) => awaitEvent(parts, performance, eventName(name), options),
    restore: (event) => event && parsed(name, options.schema, event.data),
  });
}

export function emit(
  { env, attempt, journal }: TaskParts,
  name: string,
  given: unknown,
  options: Pick<WaitOptions, "key"> = {},
): Promise<void> {
  let data: unknown;
  try {
    data = JSON.parse(eventJson(given));
  } catch (error) {
    return Promise.reject(error);
  }
  return journal.run({
    kind: "emit",
    name: String(name),
    identity: options.key ?? [data],
    undoes: false,
    async perform({ key, mayBeReworded, confirmRepeat, noteEffect }) {
      if (mayBeReworded) await confirmRepeat();
      const sending = { name, data, sender: senderOfTasks(attempt.person), key: idOf(attempt.view, key) };
      noteEffect();
      await attempt.commit();
      await attempt.outlast(() => env.events.post(sending));
    },
    restore: ignore,
  });
}
