/**
 * In 0.1 the caller picks a task's id, and may send to it again once it has ended. Here that id is a name, private to
 * its owner, for the latest of a row of ordinary tasks.
 */

import { derivedId } from "../../core/ids.ts";
import { ownerOf } from "../../core/task/owner.ts";
import { isEnded, type Message, stateOf } from "../../core/task/wire.ts";
import type { Endpoint, RequestContext } from "../handler.ts";
import { OPERATIONS, type OperationResult } from "../operations.ts";
import { parseParams, taskRequest } from "../requests.ts";
import { readSendParams } from "./params.ts";
import { type Fields, renamed } from "./shape.ts";
import { oldStream } from "./streams.ts";
import { writeTask } from "./tasks.ts";

interface Name {
  version: 1;
  taskId: string;
  /** A digest of the last message, by which a repeat of it is known. */
  said: string;
}

function keyOf(name: unknown, { caller }: RequestContext): string {
  return derivedId(ownerOf(caller), name);
}

async function lookUp({ taskNames }: Endpoint, name: unknown, context: RequestContext): Promise<Name | undefined> {
  const stored = typeof name === "string" && (await taskNames.get(keyOf(name, context)));
  return stored ? JSON.parse(stored) : undefined;
}

export async function taskNamed(
  endpoint: Endpoint,
  name: unknown,
  context: RequestContext,
): Promise<string | undefined> {
  return (await lookUp(endpoint, name, context))?.taskId;
}

/** The ids that make a message start a task, answer its question, or join the task that it has already started. */
async function idsFor(
  endpoint: Endpoint,
  name: string,
  { contextId, messageId: said }: Message,
  context: RequestContext,
): Promise<Partial<Message>> {
  const known = await lookUp(endpoint, name, context);
  if (!known) return { messageId: derivedId(name, said), taskId: undefined };
  const { id, status, history = [], contextId: earlier } = await endpoint.tasks.get({ id: known.taskId }, context);
  const state = stateOf(status.state);
  const messageId = derivedId(id, history.length, said);
  if (state && isEnded(state)) return { messageId, taskId: undefined, contextId: contextId ?? earlier };
  const isRepeat = state !== "input-required" && said === known.said;
  // Reference clients make up a session id for each request that has none, so the task's own is the one that counts.
  return { messageId: isRepeat ? history[0]?.messageId : messageId, taskId: id, contextId: undefined };
}

export async function sendNamed(
  endpoint: Endpoint,
  operation: "SendMessage" | "SendStreamingMessage",
  params: Fields,
  given: RequestContext,
): Promise<OperationResult> {
  const { id: name, historyLength } = parseParams(taskRequest, params);
  const { message, configuration } = readSendParams(params, "0.1");
  const request = { message: { ...message, ...(await idsFor(endpoint, name, message, given)) }, configuration };
  const dialect = { shape: "0.1", taskName: name } as const;
  let id = "";
  const onAccepted = (taskId: string): Promise<void> => {
    id = taskId;
    const named: Name = { version: 1, taskId, said: message.messageId };
    return endpoint.taskNames.put(keyOf(name, given), JSON.stringify(named), taskId);
  };
  const context = { ...given, dialect, onAccepted };
  const outcome = await OPERATIONS[operation](endpoint, request, context);
  if ("updates" in outcome) return { updates: oldStream(outcome.updates, dialect) };
  // 0.1 cannot answer with a bare message.
  const task =
    "task" in outcome.result ? outcome.result.task : await endpoint.tasks.get({ id, historyLength }, context);
  return { result: renamed(writeTask(task, "0.1"), name) };
}
