/** The REST binding: which operation a method and path name, and its parameters. */

import { TeamError } from "../core/errors.ts";
import { isObject } from "../core/json.ts";
import type { OperationName } from "./operations.ts";

const TASK = "/tasks/(?<id>[^/:]+)";
const WEBHOOKS = "/tasks/(?<taskId>[^/:]+)/pushNotificationConfigs";

const ROUTES: [methods: string, path: string, operation: OperationName][] = [
  ["POST", "/message:send", "SendMessage"],
  ["POST", "/message:stream", "SendStreamingMessage"],
  ["GET", "/tasks", "ListTasks"],
  ["GET", TASK, "GetTask"],
  ["POST", `${TASK}:cancel`, "CancelTask"],
  // The specification's text says POST, and its Protocol Buffers definition says GET.
  ["(?:GET|POST)", `${TASK}:subscribe`, "SubscribeToTask"],
  ["POST", WEBHOOKS, "CreateTaskPushNotificationConfig"],
  ["GET", WEBHOOKS, "ListTaskPushNotificationConfigs"],
  ["GET", `${WEBHOOKS}/(?<id>[^/]+)`, "GetTaskPushNotificationConfig"],
  ["DELETE", `${WEBHOOKS}/(?<id>[^/]+)`, "DeleteTaskPushNotificationConfig"],
  ["GET", "/(?:extendedAgentCard|card)", "GetExtendedAgentCard"],
];

const PATTERNS = ROUTES.map(([methods, path, operation]) => [new RegExp(`^${methods} ${path}/?$`), operation] as const);

/** A query holds only text, so these are read as the JSON values that they spell. */
const SPELLED = new Set(["historyLength", "pageSize", "includeArtifacts"]);

export interface RestCall {
  operation: OperationName;
  params: Record<string, unknown>;
}

function decoded(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    throw new TeamError("invalid_request", "The path has a broken escape.", { hint: "Write a percent sign as %25." });
  }
}

/** `path` is still percent-encoded. What it says overrides the body, and the body overrides the query. */
export function restCall(method: string, path: string, query: URLSearchParams, body: unknown): RestCall {
  if (!isObject(body)) {
    throw new TeamError("invalid_request", "The body is not a JSON object.", { hint: "Send one JSON object." });
  }
  const given = [...query].map(([name, text]) => {
    return [name, SPELLED.has(name) && /^(true|false|0|-?[1-9]\d*)$/.test(text) ? JSON.parse(text) : text];
  });
  for (const [pattern, operation] of PATTERNS) {
    const match = pattern.exec(`${method} ${path.replace(/%3A(?=(send|stream|cancel|subscribe)$)/i, ":")}`);
    if (!match) continue;
    const named = Object.entries(match.groups ?? {}).map(([name, segment]) => [name, decoded(segment)]);
    return { operation, params: { ...Object.fromEntries(given), ...body, ...Object.fromEntries(named) } };
  }
  throw new TeamError("method_not_found", `There is no operation at ${method} ${path.slice(0, 100)}.`, {
    hint: "Start a task with POST /rest/message:send, and read it with GET /rest/tasks/ID.",
  });
}
