import { derivedId } from "../../core/ids.ts";
import { isObject } from "../../core/json.ts";
import type { Message, Part } from "../../core/task/wire.ts";
import { defined, type Fields, fieldsOf, kind, mapList, type OldShape, type Shape } from "./shape.ts";

/** Before 1.0 data had to be an object. The official SDKs wrap any other value as `{ value }` under this flag. */
const WRAPPED = "data_part_compat";

export function writePart({ text, raw, url, data, filename, mediaType, metadata }: Part, shape: OldShape): Fields {
  const tagged = (tag: string, body: unknown, about = metadata): Fields =>
    defined({ kind: kind(tag, shape), type: shape === "0.1" ? tag : undefined, [tag]: body, metadata: about });
  if (text !== undefined) return tagged("text", text);
  if (raw !== undefined || url !== undefined) {
    const body = shape === "0.3-rest" ? { fileWithBytes: raw, fileWithUri: url } : { bytes: raw, uri: url };
    return tagged("file", defined({ ...body, name: filename, mimeType: mediaType }));
  }
  const object = isObject(data) ? data : { value: data };
  const about = isObject(data) ? metadata : { ...metadata, [WRAPPED]: true };
  return tagged("data", shape === "0.3-rest" ? { data: object } : object, about);
}

export function readPart(json: unknown, shape: Shape): Part {
  const part = fieldsOf(json);
  const { text, file, metadata } = part;
  const tag = part.kind ?? part.type ?? (file === undefined ? undefined : "file");
  if (tag === undefined && shape !== "0.3-rest") return json as Part;
  if (tag === "file") {
    const { bytes, fileWithBytes, uri, fileWithUri, name, mimeType } = fieldsOf(file);
    const body = { raw: bytes ?? fileWithBytes, url: uri ?? fileWithUri };
    return defined({ ...body, filename: name, mediaType: mimeType, metadata });
  }
  if (tag === "text" || (tag === undefined && text !== undefined)) return defined({ text, metadata });
  if (tag !== "data" && tag !== undefined) return {};
  const data = tag === undefined ? fieldsOf(part.data).data : part.data;
  if (!isObject(metadata) || metadata[WRAPPED] !== true || !isObject(data)) return defined({ data, metadata });
  const { [WRAPPED]: flag, ...rest } = metadata;
  return defined({ data: data.value, metadata: Object.keys(rest).length > 0 ? rest : undefined });
}

export function writeMessage(message: Message, shape: OldShape): Fields {
  const { messageId, contextId, taskId, metadata, extensions, referenceTaskIds } = message;
  const parts = message.parts.map((part) => writePart(part, shape));
  const role = message.role === "ROLE_USER" ? "user" : "agent";
  if (shape === "0.1") return defined({ role, parts, metadata });
  const common = { messageId, contextId, taskId, metadata, extensions };
  if (shape === "0.3-rest") return defined({ ...common, role: message.role, content: parts });
  return defined({ kind: "message", ...common, role, parts, referenceTaskIds });
}

export function readMessage(json: unknown, shape: Shape): Message {
  const { messageId, role, parts, content, contextId, taskId, metadata, extensions, referenceTaskIds } = fieldsOf(json);
  return defined({
    messageId: messageId ?? (shape === "0.1" ? derivedId(json) : undefined),
    role: role === "user" ? "ROLE_USER" : role === "agent" ? "ROLE_AGENT" : role,
    parts: mapList(parts ?? content, (part) => readPart(part, shape)),
    contextId,
    taskId,
    metadata,
    extensions,
    referenceTaskIds,
  });
}
