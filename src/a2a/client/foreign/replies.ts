/** A foreign peer's answers. Nothing reaches the runtime or the store that has not been checked here. */

import * as z from "zod";
import { isObject, type Json } from "../../../core/json.ts";
import { EXTENSION, type Metadata, type Part, type StreamResponse, type WireState } from "../../../core/task/wire.ts";
import type { Shape } from "../../legacy/shape.ts";
import { readEvent } from "../../legacy/tasks.ts";
import { protocolViolation, quoted } from "../failures.ts";
import { taskData } from "./task-data.ts";

const MAX_DEPTH = 100;
const MAX_ID_CHARS = 1024;

/** Drops the nulls that many servers write for absent fields, except inside what is the peer's own data. */
export function withoutNulls(peer: string, json: unknown, depth = 0, verbatim = false): unknown {
  if (depth > MAX_DEPTH) throw protocolViolation(peer, `sent JSON that nests more than ${MAX_DEPTH} deep`);
  if (Array.isArray(json)) return json.map((item) => withoutNulls(peer, item, depth + 1, verbatim));
  if (!isObject(json)) return json;
  const isBareNull = json.data === null && !("text" in json || "file" in json || "raw" in json || "url" in json);
  const kept = Object.entries(json).filter(
    ([key, value]) => verbatim || value !== null || (key === "data" && isBareNull),
  );
  return Object.fromEntries(
    kept.map(([key, value]) => [
      key,
      withoutNulls(peer, value, depth + 1, verbatim || key === "data" || key === "metadata"),
    ]),
  );
}

/** Neither a kind of part that we do not know nor a model's reasoning, as Google's ADK marks it, is for the caller. */
function isContent({ text, raw, url, data, metadata }: Part): boolean {
  return ((text ?? raw ?? url) !== undefined || data !== undefined) && metadata?.adk_thought !== true;
}

function replyShape(extended: boolean): z.ZodType<StreamResponse> {
  const id = z.union([z.string().max(MAX_ID_CHARS), z.number().transform(String)]).default("");
  const text = z.string().optional();
  const loose = z.record(z.string(), z.unknown()).optional().catch(undefined);
  const metadata = loose.transform((given): Metadata | undefined => {
    const data = extended ? taskData.safeParse(given?.[EXTENSION]).data : undefined;
    return data && { [EXTENSION]: data };
  });
  const part = z.object({
    text,
    url: text,
    filename: text,
    mediaType: text,
    metadata: loose,
    raw: text.refine((raw = "") => !/[^\w\s+/=-]/.test(raw), "must be base64"),
    data: z.custom<Json>().optional(),
  });
  const parts = z
    .array(part)
    .default([])
    .transform((all) => all.filter(isContent));
  const role = z.enum(["ROLE_USER", "ROLE_AGENT"]).catch("ROLE_AGENT");
  const message = z.object({ messageId: id, role, parts, contextId: id, taskId: id, metadata });
  const state = z.custom<WireState>().transform((given) => String(given) as WireState);
  const status = z.object({ state, message: message.optional(), timestamp: text.catch(undefined) });
  const artifact = z.object({ artifactId: id, name: text, parts });
  const update = { taskId: id, contextId: id, metadata };
  const [artifacts, history] = [z.array(artifact).optional(), z.array(message).optional()];
  return z
    .object({
      task: z.object({ id, contextId: id, status, artifacts, history, metadata }),
      message,
      statusUpdate: z.object({ ...update, status }),
      artifactUpdate: z.object({ ...update, artifact, append: z.boolean().optional() }),
    })
    .partial() as z.ZodType<StreamResponse>;
}

const PLAIN = replyShape(false);
const EXTENDED = replyShape(true);

export function readReply(peer: string, json: unknown, shape: Shape, extended: boolean): StreamResponse {
  const event = readEvent(withoutNulls(peer, json), shape);
  if (!event) throw protocolViolation(peer, "answered with neither a task, a message nor an update");
  const parsed = (extended ? EXTENDED : PLAIN).safeParse(event);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw protocolViolation(peer, `sent a malformed answer (${quoted(`${issue?.path.join(".")}: ${issue?.message}`)})`);
}
