import type { CronTrigger, Trigger } from "../../config/triggers.ts";
import type { TriggerInfo } from "../../core/agent/agent.ts";
import { derivedId } from "../../core/ids.ts";
import type { Json } from "../../core/json.ts";
import type { Logger } from "../../core/redaction/logger.ts";
import { clientOwner } from "../../core/task/owner.ts";
import { toParts } from "../../core/task/parts.ts";
import type { Message } from "../../core/task/wire.ts";
import type { Clock } from "../../runtime/clock.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import type { Receipts } from "./receipts.ts";

export interface TriggerServices {
  runtime: Runtime;
  receipts: Receipts;
  clock: Clock;
  logger: Logger;
}

/** `occasion` is a tick's time or a delivery's id, so every replica makes the same message of it. */
export function messageFor({ name, text }: Trigger, occasion: string, data: Json | undefined): Message {
  return { messageId: derivedId("trigger", name, occasion), role: "ROLE_USER", parts: toParts({ text, data }) };
}

/** Sends the message as the trigger's client would. Resolves with the run's id once the run is stored. */
export async function submit(
  runtime: Runtime,
  { name, person, groups }: Trigger,
  message: Message,
  about: Omit<TriggerInfo, "name">,
): Promise<string> {
  return (await runtime.receive(clientOwner(person), message, { groups, trigger: { name, ...about } })).identity.id;
}

/** Starts a cron trigger's run for this time, and records that the time has one. */
export async function submitTick(
  { runtime, receipts }: TriggerServices,
  trigger: CronTrigger,
  time: string,
): Promise<void> {
  const run = await submit(runtime, trigger, messageFor(trigger, time, trigger.data), { time });
  await receipts.putTick(trigger, time, run);
}
