import { isObject } from "../../core/json.ts";
import type { Message } from "../../core/task/wire.ts";
import { readMessage, writeMessage } from "./messages.ts";
import { defined, type Fields, fieldsOf, type OldShape, type Shape } from "./shape.ts";

export interface PushConfig {
  id?: string | undefined;
  taskId?: string | undefined;
  url: string;
  token?: string | undefined;
  authentication?: { scheme: string; credentials?: string | undefined } | undefined;
}

export interface SendParams {
  message: Message;
  configuration?: {
    returnImmediately?: boolean | undefined;
    historyLength?: number | undefined;
    acceptedOutputModes?: string[] | undefined;
    taskPushNotificationConfig?: PushConfig | undefined;
  };
}

/** The JSON-RPC name of each 1.0 operation that an old version has. */
export const OLD_METHODS: Record<"0.1" | "0.3", Readonly<Record<string, string>>> = {
  "0.1": {
    SendMessage: "tasks/send",
    SendStreamingMessage: "tasks/sendSubscribe",
    GetTask: "tasks/get",
    CancelTask: "tasks/cancel",
    SubscribeToTask: "tasks/resubscribe",
    CreateTaskPushNotificationConfig: "tasks/pushNotification/set",
    GetTaskPushNotificationConfig: "tasks/pushNotification/get",
  },
  "0.3": {
    SendMessage: "message/send",
    SendStreamingMessage: "message/stream",
    GetTask: "tasks/get",
    CancelTask: "tasks/cancel",
    SubscribeToTask: "tasks/resubscribe",
    CreateTaskPushNotificationConfig: "tasks/pushNotificationConfig/set",
    GetTaskPushNotificationConfig: "tasks/pushNotificationConfig/get",
    ListTaskPushNotificationConfigs: "tasks/pushNotificationConfig/list",
    DeleteTaskPushNotificationConfig: "tasks/pushNotificationConfig/delete",
    GetExtendedAgentCard: "agent/getAuthenticatedExtendedCard",
  },
};

function writeWebhook({ id, url, token, authentication: given }: PushConfig, shape: OldShape): Fields {
  const authentication = given && defined({ schemes: [given.scheme], credentials: given.credentials });
  return defined({ id: shape === "0.1" ? undefined : id, url, token, authentication });
}

function readWebhook(json: unknown): PushConfig {
  const { id, url, token, authentication: given } = fieldsOf(json);
  const { schemes, scheme = Array.isArray(schemes) ? schemes[0] : schemes, credentials } = fieldsOf(given);
  const isEmpty = scheme === undefined && credentials === undefined;
  const authentication = isObject(given) ? (isEmpty ? undefined : defined({ scheme, credentials })) : given;
  return defined({ id, url, token, authentication });
}

/** A webhook together with its task: the params and the result of setting one. */
export function writePushConfig(config: PushConfig, shape: OldShape): Fields {
  const { taskId, id } = config;
  const pushNotificationConfig = writeWebhook(config, shape);
  if (shape !== "0.3-rest") return { [shape === "0.1" ? "id" : "taskId"]: taskId, pushNotificationConfig };
  return { name: `tasks/${taskId}/pushNotificationConfigs/${id ?? ""}`, pushNotificationConfig };
}

export function readPushConfig(json: unknown): PushConfig {
  const { id, taskId, name, pushNotificationConfig } = fieldsOf(json);
  const named = typeof name === "string" ? /^tasks\/([^/]+)/.exec(name)?.[1] : undefined;
  return defined({ ...readWebhook(pushNotificationConfig), taskId: taskId ?? id ?? named });
}

/** In 0.1 the caller names a new task, and the name here is the message's id, so that a retry names the same one. */
export function writeSendParams({ message, configuration = {} }: SendParams, shape: OldShape): Fields {
  const { returnImmediately, historyLength, acceptedOutputModes, taskPushNotificationConfig: push } = configuration;
  const webhook = {
    [shape === "0.3" ? "pushNotificationConfig" : "pushNotification"]: push && writeWebhook(push, shape),
  };
  const options = defined({ historyLength, acceptedOutputModes, ...webhook });
  const written = writeMessage(message, shape);
  if (shape !== "0.1") return { message: written, configuration: { ...options, blocking: !returnImmediately } };
  const ids = { id: message.taskId || message.messageId, sessionId: message.contextId };
  return defined({ ...ids, message: written, ...options });
}

/** From 0.1, the message's `taskId` is the caller's own name for a task, which need not exist yet. */
export function readSendParams(json: unknown, shape: Shape): SendParams {
  const params = fieldsOf(json);
  const ids = shape === "0.1" ? { taskId: params.id, contextId: params.sessionId } : {};
  const message = defined({ ...readMessage(params.message, shape), ...ids });
  const given = shape === "0.1" ? params : params.configuration;
  if (shape === "1.0" || !isObject(given)) return defined({ message, configuration: given });
  const options = fieldsOf(given);
  // Protocol Buffers leave out a field that is false.
  const { blocking = shape !== "0.3-rest", historyLength, acceptedOutputModes } = options;
  const push = options.pushNotificationConfig ?? options.pushNotification;
  const configuration = defined({
    returnImmediately: typeof blocking === "boolean" ? !blocking : blocking,
    taskPushNotificationConfig: push === undefined ? undefined : readWebhook(push),
    historyLength,
    acceptedOutputModes,
  });
  return defined({ message, configuration });
}
