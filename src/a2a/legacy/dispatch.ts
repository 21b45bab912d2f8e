/** Serves old requests: each is read as 1.0, performed, and answered in the shape in which it came. */

import { TeamError } from "../../core/errors.ts";
import type { Dialect, Endpoint, RequestContext } from "../handler.ts";
import { findWebhook, isOperation, OPERATIONS, type OperationName, type OperationResult } from "../operations.ts";
import type { Version } from "../version.ts";
import { sendNamed, taskNamed } from "./named-tasks.ts";
import { OLD_METHODS, readPushConfig, readSendParams, writePushConfig } from "./params.ts";
import { defined, type Fields, fieldsOf, type OldShape, renamed } from "./shape.ts";
import { oldStream } from "./streams.ts";
import { writeEvent, writeTask } from "./tasks.ts";

function operationOf(version: "0.1" | "0.3", method: string): OperationName | undefined {
  const name = Object.entries(OLD_METHODS[version]).find(([, old]) => old === method)?.[0];
  return name && isOperation(name) ? name : undefined;
}

function isSend(operation: string): operation is "SendMessage" | "SendStreamingMessage" {
  return operation === "SendMessage" || operation === "SendStreamingMessage";
}

/** A JSON-RPC request that is not plainly 1.0. */
export async function dispatchOld(
  endpoint: Endpoint,
  method: string,
  params: unknown,
  version: Version | undefined,
  context: RequestContext,
): Promise<OperationResult> {
  if (version === undefined && isOperation(method)) return performUnversioned(endpoint, method, params, context);
  const [in03, in01] = version === "1.0" ? [] : [operationOf("0.3", method), operationOf("0.1", method)];
  const given = fieldsOf(params);
  if (in01 && isSend(in01)) return sendNamed(endpoint, in01, given, context);
  // The two versions share some methods, and then it is the id that tells them apart.
  const taskId = in01 && (await taskNamed(endpoint, given.id, context));
  if (in01 && (taskId || !in03)) {
    const dialect = { shape: "0.1", taskName: typeof given.id === "string" ? given.id : undefined } as const;
    return performOld(endpoint, in01, { ...given, id: taskId ?? given.id }, { ...context, dialect });
  }
  if (in03) return performOld(endpoint, in03, given, { ...context, dialect: { shape: "0.3" } });
  const names = version === "0.1" || version === "0.3" ? Object.values(OLD_METHODS[version]) : Object.keys(OPERATIONS);
  const where = version ? ` in A2A ${version}` : "";
  throw new TeamError("method_not_found", `There is no method ${method.slice(0, 100)}${where}.`, {
    hint: `Use one of ${names.join(", ")}${version ? "; or send another A2A-Version" : ""}.`,
  });
}

/** A 1.0 operation from a caller that names no version. Tutorials spell its message in the older ways. */
export function performUnversioned(
  endpoint: Endpoint,
  operation: OperationName,
  params: unknown,
  context: RequestContext,
): Promise<OperationResult> {
  return OPERATIONS[operation](endpoint, isSend(operation) ? readSendParams(params, "1.0") : params, context);
}

/** REST names a webhook as 1.0 does. JSON-RPC puts the task in `id`. */
function webhookIds(params: Fields, shape: OldShape): Fields {
  return shape === "0.3-rest" ? params : { taskId: params.id, id: params.pushNotificationConfigId };
}

export async function performOld(
  endpoint: Endpoint,
  operation: OperationName,
  params: Fields,
  context: RequestContext & { dialect: Dialect },
): Promise<OperationResult> {
  const { shape, taskName } = context.dialect;
  const isRest = shape === "0.3-rest";
  const perform = <Name extends OperationName>(name: Name, given: unknown) =>
    OPERATIONS[name](endpoint, given, context) as ReturnType<(typeof OPERATIONS)[Name]>;
  switch (operation) {
    case "SendMessage":
      return { result: writeEvent((await perform(operation, readSendParams(params, shape))).result, shape) };
    case "SendStreamingMessage":
    case "SubscribeToTask": {
      const { updates } = await perform(operation, isSend(operation) ? readSendParams(params, shape) : params);
      return { updates: oldStream(updates, context.dialect) };
    }
    case "GetTask":
    case "CancelTask":
      return { result: renamed(writeTask((await perform(operation, params)).result, shape), taskName) };
    case "ListTasks":
      return { result: (await perform(operation, params)).result.tasks.map((task) => writeTask(task, shape)) };
    case "CreateTaskPushNotificationConfig": {
      const config = readPushConfig(params.config ?? params);
      const named = isRest ? { taskId: params.taskId, id: params.configId || config.id } : {};
      const { result } = await perform(operation, { ...config, ...defined<Fields>(named) });
      return { result: renamed(writePushConfig(result, shape), taskName) };
    }
    case "GetTaskPushNotificationConfig":
    case "ListTaskPushNotificationConfigs": {
      const { taskId, id } = webhookIds(params, shape);
      const { configs } = (await perform("ListTaskPushNotificationConfigs", { taskId })).result;
      if (operation === "GetTaskPushNotificationConfig") {
        const found = findWebhook(configs, typeof id === "string" ? id : undefined);
        return { result: renamed(writePushConfig(found, shape), taskName) };
      }
      const written = configs.map((config) => writePushConfig(config, shape));
      return { result: isRest ? { configs: written } : written };
    }
    case "DeleteTaskPushNotificationConfig":
      await perform(operation, webhookIds(params, shape));
      return { result: isRest ? {} : null };
    case "GetExtendedAgentCard":
      return perform(operation, params);
  }
}
