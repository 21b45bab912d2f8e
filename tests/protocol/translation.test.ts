import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readCard } from "../../src/a2a/legacy/cards.ts";
import { readMessage, writeMessage } from "../../src/a2a/legacy/messages.ts";
import { readPushConfig, readSendParams, writePushConfig, writeSendParams } from "../../src/a2a/legacy/params.ts";
import type { OldShape } from "../../src/a2a/legacy/shape.ts";
import { readEvent, readTask, writeEvent } from "../../src/a2a/legacy/tasks.ts";
import { parseParams, sendRequest } from "../../src/a2a/requests.ts";
import type { Artifact, Message, Part, TaskStatus, WireTask } from "../../src/core/task/wire.ts";
import * as any from "./arbitraries.ts";

const { overWire } = any;
const RUNS = { seed: any.SEED, numRuns: 200 };

/** What each old version has no way to say, taken out of 1.0 objects. All else must survive. */
function sayable(shape: OldShape) {
  const part = ({ filename, mediaType, ...rest }: Part): Part =>
    "raw" in rest || "url" in rest ? { ...rest, filename, mediaType } : rest;
  const message = (given: Message): object => {
    const { referenceTaskIds, ...rest } = { ...given, parts: given.parts.map(part) };
    if (shape !== "0.1") return shape === "0.3" ? { ...rest, referenceTaskIds } : rest;
    return { messageId: expect.any(String), role: rest.role, parts: rest.parts, metadata: rest.metadata };
  };
  const nearest: Record<string, string> = {
    TASK_STATE_REJECTED: "TASK_STATE_FAILED",
    TASK_STATE_AUTH_REQUIRED: "TASK_STATE_INPUT_REQUIRED",
  };
  const status = (given: TaskStatus): object => ({
    ...given,
    state: (shape === "0.1" && nearest[given.state]) || given.state,
    message: given.message && message(given.message),
  });
  const artifact = (given: Artifact): object => ({
    ...given,
    artifactId: shape === "0.1" ? expect.any(String) : given.artifactId,
    parts: given.parts.map(part),
  });
  const task = (given: WireTask): object => ({
    ...given,
    status: status(given.status),
    artifacts: given.artifacts?.map(artifact),
    history: given.history?.map(message),
  });
  return { message, status, artifact, task, contextId: (id: string) => (shape === "0.1" ? "" : id) };
}

describe.for(["0.3", "0.3-rest", "0.1"] as const)("to %s and back", (shape) => {
  const kept = sayable(shape);
  const trip = (event: any) => readEvent(overWire(writeEvent(event, shape)), shape);

  test("a message", () => {
    fc.assert(
      fc.property(any.message, (message) => {
        expect(readMessage(overWire(writeMessage(message, shape)), shape)).toEqual(kept.message(message));
        expect(trip({ message })).toEqual({ message: kept.message(message) });
      }),
      RUNS,
    );
  });

  test("a task", () => {
    fc.assert(
      fc.property(any.task, (task) => void expect(trip({ task })).toEqual({ task: kept.task(task) })),
      RUNS,
    );
  });

  test("a stream's updates", () => {
    const ids = { taskId: any.id, contextId: any.id, metadata: any.metadata };
    const statuses = fc.record({ ...ids, status: any.status }).map(overWire);
    const artifacts = fc
      .record({ ...ids, artifact: any.artifact, append: fc.boolean(), lastChunk: fc.boolean() })
      .map(overWire);
    fc.assert(
      fc.property(statuses, artifacts, (statusUpdate, artifactUpdate) => {
        expect(trip({ statusUpdate })).toEqual({
          statusUpdate: {
            ...statusUpdate,
            contextId: kept.contextId(statusUpdate.contextId),
            status: kept.status(statusUpdate.status),
          },
        });
        expect(trip({ artifactUpdate })).toEqual({
          artifactUpdate: {
            ...artifactUpdate,
            contextId: kept.contextId(artifactUpdate.contextId),
            artifact: kept.artifact(artifactUpdate.artifact),
          },
        });
      }),
      RUNS,
    );
  });

  test("a request and its webhook, which are then still valid", () => {
    const authentication = fc.record({ scheme: any.id, credentials: any.id });
    const webhooks = fc.record({
      id: any.id,
      url: fc.constant("http://127.0.0.1/hook"),
      token: any.id,
      authentication,
    });
    fc.assert(
      fc.property(any.message, webhooks, fc.boolean(), fc.nat(), (given, webhook, returnImmediately, historyLength) => {
        const message: Message = { ...given, role: "ROLE_USER" };
        const configuration = { returnImmediately, historyLength, taskPushNotificationConfig: webhook };
        const read = readSendParams(overWire(writeSendParams({ message, configuration }, shape)), shape);
        const is01 = shape === "0.1";
        const keptWebhook = { ...webhook, id: is01 ? undefined : webhook.id };
        const ids = is01 && { taskId: message.taskId ?? message.messageId, contextId: message.contextId };
        expect(read).toEqual({
          message: { ...kept.message(message), ...ids },
          configuration: {
            historyLength,
            returnImmediately: returnImmediately && !is01,
            taskPushNotificationConfig: keptWebhook,
          },
        });
        expect(parseParams(sendRequest, read).message.parts).toHaveLength(message.parts.length);
        expect(readPushConfig(overWire(writePushConfig({ ...webhook, taskId: "t" }, shape)))).toEqual({
          ...keptWebhook,
          taskId: "t",
        });
      }),
      RUNS,
    );
  });
});

test("no reader throws, whatever it is given", () => {
  const names =
    "task message status artifact parts content file data kind history artifacts configuration skills security securitySchemes additionalInterfaces url authentication pushNotificationConfig".split(
      " ",
    );
  const { junk } = fc.letrec((tie) => ({
    junk: fc.oneof(
      { maxDepth: 4 },
      fc.jsonValue({ maxDepth: 0 }),
      fc.array(tie("junk"), { maxLength: 2 }),
      fc.dictionary(fc.constantFrom(...names), tie("junk"), { maxKeys: 5 }),
    ),
  }));
  fc.assert(
    fc.property(junk, fc.constantFrom("0.1", "0.3", "0.3-rest", "1.0"), (json, shape) => {
      for (const read of [readMessage, readTask, readEvent, readSendParams, readPushConfig, readCard]) {
        expect(() => read(json, shape)).not.toThrow();
      }
    }),
    { ...RUNS, numRuns: 1000 },
  );
});
