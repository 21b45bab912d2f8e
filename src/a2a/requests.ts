/** The parameters of A2A 1.0 requests. The SDK's decoder drops or mangles what is wrong, so these come first. */

import * as z from "zod";
import { TeamError } from "../core/errors.ts";
import type { Json } from "../core/json.ts";
import { PRIORITIES } from "../core/task/extension.ts";
import { EXTENSION, type Message, WIRE_STATES } from "../core/task/wire.ts";
import { canonical } from "./proto-json.ts";

const MAX_ID_CHARS = 256;
const YEAR_MS = 365 * 24 * 3_600_000;

/** A store keeps UTF-8, in which every lone surrogate is the same character. */
const id = z
  .string()
  .max(MAX_ID_CHARS)
  .regex(/^\P{Surrogate}*$/u, "must not hold half of a surrogate pair");
const json = z.custom<Json>();
const metadata = z.record(z.string(), z.unknown());
const count = z.int().min(0);
const bound = z.object({ max: z.number().min(0), setting: z.string().max(200).default("the request's limit") });
const limit = z
  .union([
    bound,
    z
      .number()
      .positive()
      .transform((max) => bound.parse({ max })),
  ])
  .optional();
const errorInfo = z.object({ code: z.string(), message: z.string(), hint: z.string().optional() });

const callerData = z.object({
  skill: id.optional(),
  priority: z.enum(PRIORITIES).optional(),
  delayMs: count.max(YEAR_MS).optional(),
  limits: z.object({ modelCalls: limit, tokens: limit, costUsd: limit, depth: limit, timeMs: limit }).optional(),
  attached: metadata.optional(),
  retryOf: id.optional(),
  from: id.regex(/^\d+(\.\d+)*$/).optional(),
  question: id.optional(),
  parent: z.object({ run: id, call: id, depth: count, task: id.optional(), seed: id.optional() }).optional(),
  resume: z.boolean().optional(),
  leaving: count.optional(),
  traceparent: id.optional(),
  decision: z
    .object({
      id,
      grant: z
        .object({ outputTokens: count.optional(), cappedBy: z.string().optional(), ifCut: errorInfo.optional() })
        .optional(),
      error: errorInfo.optional(),
    })
    .optional(),
  withdrawn: z.boolean().optional(),
});

const part = z
  .object({
    text: z.string().optional(),
    raw: z
      .string()
      .refine((raw) => !/[^\w+/=-]/.test(raw), "must be base64")
      .optional(),
    url: z.string().min(1).optional(),
    data: json.optional(),
    filename: z.string().optional(),
    mediaType: z.string().optional(),
    metadata: metadata.optional(),
  })
  .refine(
    ({ text, raw, url, data }) => [text, raw, url, data].filter((body) => body !== undefined).length === 1,
    "must have exactly one of text, raw, url and data",
  );

const message = z.object({
  messageId: id.min(1),
  role: z.literal("ROLE_USER"),
  parts: z.array(part).min(1),
  contextId: id.optional(),
  taskId: id.optional(),
  metadata: z.looseObject({ [EXTENSION]: callerData.optional() }).optional(),
  extensions: z.array(z.string()).optional(),
  referenceTaskIds: z.array(id).optional(),
}) satisfies z.ZodType<Message>;

const headerValue = z
  .string()
  .max(8192)
  .regex(/^[ -~]*$/, "must be printable ASCII");

const webhook = z.object({
  id: id.optional(),
  url: z.url({ protocol: /^https?$/, error: "must be an http or https address" }).max(2048),
  token: headerValue.optional(),
  authentication: z
    .object({ scheme: id.regex(/^[\w.+-]+$/, "must be a scheme such as Bearer"), credentials: headerValue.optional() })
    .optional(),
});

export const sendRequest = z.object({
  message,
  configuration: z
    .object({
      returnImmediately: z.boolean().optional(),
      historyLength: count.optional(),
      taskPushNotificationConfig: webhook.optional(),
    })
    .optional(),
});

export const newWebhookRequest = webhook.extend({ taskId: id.min(1) });
export const webhookRequest = z.object({ taskId: id.min(1), id: id.min(1) });
export const webhookListRequest = z.object({ taskId: id.min(1) });

export const taskRequest = z.object({ id: id.min(1), historyLength: count.optional() });

export const listRequest = z.object({
  contextId: id.optional(),
  status: z.enum([...Object.values(WIRE_STATES), "TASK_STATE_AUTH_REQUIRED", "TASK_STATE_UNSPECIFIED"]).optional(),
  pageSize: z.int().min(1).max(100).default(50),
  pageToken: z.string().optional(),
  historyLength: count.optional(),
  statusTimestampAfter: z.iso.datetime({ offset: true }).optional(),
  includeArtifacts: z.boolean().default(false),
  /** Ours: words that the request and the answer hold between them. */
  search: z.string().max(200).optional(),
});

export type SendRequest = z.infer<typeof sendRequest>;
export type Webhook = z.infer<typeof webhook>;
export type TaskRequest = z.infer<typeof taskRequest>;
export type ListRequest = z.infer<typeof listRequest>;

export function parseParams<T>(schema: z.ZodType<T>, params: unknown): T {
  const parsed = schema.safeParse(canonical(params ?? {}));
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw new TeamError("invalid_params", `${["params", ...(issue?.path ?? [])].join(".")}: ${issue?.message}.`, {
    hint: "Send the request as the A2A specification gives it.",
  });
}
