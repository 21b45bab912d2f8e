/** The operations of A2A 1.0 by name. Each validates its parameters, whichever transport brought them. */

import { TeamError } from "../core/errors.ts";
import type { Endpoint, RequestContext, TaskWebhook, UpdateStream } from "./handler.ts";
import {
  listRequest,
  newWebhookRequest,
  parseParams,
  type SendRequest,
  sendRequest,
  taskRequest,
  webhookListRequest,
  webhookRequest,
} from "./requests.ts";

/** What a transport sends: one JSON value, or batches of them. */
export type OperationResult = { result: unknown } | { updates: AsyncGenerator<unknown[], void, void> };

type Operation<Result> = (endpoint: Endpoint, params: unknown, context: RequestContext) => Promise<Result>;
type Unary<Result> = Operation<{ result: Result }>;
type Streaming = Operation<{ updates: UpdateStream }>;

/** The webhook is checked first, so that a message with a bad one starts no task. */
async function withWebhook(
  { webhooks }: Endpoint,
  request: SendRequest,
  context: RequestContext,
): Promise<RequestContext> {
  const webhook = request.configuration?.taskPushNotificationConfig;
  if (!webhook) return context;
  await webhooks.check(webhook, context);
  return {
    ...context,
    async onAccepted(taskId, seq) {
      await context.onAccepted?.(taskId, seq);
      await webhooks.set(taskId, webhook, context, seq);
    },
  };
}

export function findWebhook(webhooks: readonly TaskWebhook[], id: string | undefined): TaskWebhook {
  const found = webhooks.find((webhook) => id === undefined || webhook.id === id);
  if (found) return found;
  throw new TeamError("webhook_not_found", "The task has no such push notification config.", {
    hint: "List the task's configs to see their ids.",
  });
}

export const OPERATIONS = {
  async SendMessage(endpoint, params, context) {
    const request = parseParams(sendRequest, params);
    return { result: await endpoint.tasks.send(request, await withWebhook(endpoint, request, context)) };
  },
  async SendStreamingMessage(endpoint, params, context) {
    const request = parseParams(sendRequest, params);
    return { updates: await endpoint.tasks.stream(request, await withWebhook(endpoint, request, context)) };
  },
  async SubscribeToTask({ tasks }, params, context) {
    return { updates: await tasks.subscribe(parseParams(taskRequest, params), context) };
  },
  async GetTask({ tasks }, params, context) {
    return { result: await tasks.get(parseParams(taskRequest, params), context) };
  },
  async ListTasks({ tasks }, params, context) {
    return { result: await tasks.list(parseParams(listRequest, params), context) };
  },
  async CancelTask({ tasks }, params, context) {
    return { result: await tasks.cancel(parseParams(taskRequest, params), context) };
  },
  async CreateTaskPushNotificationConfig({ webhooks }, params, context) {
    const { taskId, ...webhook } = parseParams(newWebhookRequest, params);
    await webhooks.check(webhook, context);
    return { result: await webhooks.set(taskId, webhook, context) };
  },
  async GetTaskPushNotificationConfig({ webhooks }, params, context) {
    const { taskId, id } = parseParams(webhookRequest, params);
    return { result: findWebhook(await webhooks.list(taskId, context), id) };
  },
  async ListTaskPushNotificationConfigs({ webhooks }, params, context) {
    const { taskId } = parseParams(webhookListRequest, params);
    return { result: { configs: await webhooks.list(taskId, context), nextPageToken: "" } };
  },
  async DeleteTaskPushNotificationConfig({ webhooks }, params, context) {
    const { taskId, id } = parseParams(webhookRequest, params);
    await webhooks.delete(taskId, id, context);
    return { result: {} };
  },
  async GetExtendedAgentCard(endpoint, _params, { dialect }) {
    return { result: await endpoint.card("extended", dialect !== undefined) };
  },
} satisfies Record<string, Unary<object> | Streaming>;

export type OperationName = keyof typeof OPERATIONS;

export function isOperation(name: string): name is OperationName {
  return Object.hasOwn(OPERATIONS, name);
}
