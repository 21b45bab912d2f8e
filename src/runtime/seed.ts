/**
 * A task's idempotency keys are made from its seed. A restored backup starts some tasks for a second time, under new
 * ids, and those must come to the keys that they had the first time.
 */

import type { TriggerInfo } from "../core/agent/agent.ts";
import { derivedId } from "../core/ids.ts";
import { callerData } from "../core/task/extension.ts";
import type { TaskView } from "../core/task/task-view.ts";
import type { Message } from "../core/task/wire.ts";
import type { Environment } from "./environment.ts";

/** Undefined for a client's request, since a client may use a message id again for new work. Its task's id serves. */
export function newSeed(
  { team, name }: Environment,
  owner: string,
  message: Message,
  trigger: TriggerInfo | undefined,
): string | undefined {
  if (trigger) return derivedId(team, name, owner, message.messageId);
  const given = callerData(message).parent?.seed;
  return given && derivedId(owner, given);
}

export function seedOf({ submission, identity }: TaskView): string {
  return submission?.seed ?? submission?.origin ?? identity.id;
}
