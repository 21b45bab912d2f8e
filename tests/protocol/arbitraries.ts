import fc from "fast-check";
import { type Message, type Part, WIRE_STATES, type WireTask } from "../../src/core/task/wire.ts";

export const SEED = Number(process.env.SEED ?? 20260101);

/** As it is after a trip over the wire. */
export function overWire<T>(value: T): any {
  return JSON.parse(JSON.stringify(value));
}

const text = fc.string({ unit: "grapheme", maxLength: 12 });
export const id = fc.stringMatching(/^[\w-]{1,12}$/);

/** Keys that mean something in some version, so that a reader which looks too deep is found out. */
const key = fc.oneof(
  text,
  fc.constantFrom("data", "value", "kind", "type", "text", "file", "task_id", "final", "message"),
);
const json = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.dictionary(key, fc.jsonValue({ maxDepth: 1 }), { maxKeys: 3 }));
export const metadata = fc.dictionary(key, json, { minKeys: 1, maxKeys: 2 });

const about = { filename: text, mediaType: text, metadata };

export const part = fc.oneof(
  fc.record({ text, ...about }, { requiredKeys: ["text"] }),
  fc.record({ raw: fc.base64String(), ...about }, { requiredKeys: ["raw"] }),
  fc.record({ url: id.map((path) => `http://127.0.0.1/${path}`), ...about }, { requiredKeys: ["url"] }),
  fc.record({ data: json, ...about }, { requiredKeys: ["data"] }),
) as fc.Arbitrary<Part>;

const parts = fc.array(part, { minLength: 1, maxLength: 4 });

export const message: fc.Arbitrary<Message> = fc
  .record(
    {
      ...{ messageId: id, role: fc.constantFrom("ROLE_USER", "ROLE_AGENT"), parts, contextId: id, taskId: id },
      ...{ metadata, extensions: fc.array(id, { maxLength: 2 }), referenceTaskIds: fc.array(id, { maxLength: 2 }) },
    },
    { requiredKeys: ["messageId", "role", "parts"] },
  )
  .map(overWire);

export const status = fc.record(
  {
    state: fc.constantFrom(...Object.values(WIRE_STATES), "TASK_STATE_AUTH_REQUIRED"),
    message,
    timestamp: fc.date({ noInvalidDate: true }).map((date) => date.toISOString()),
  },
  { requiredKeys: ["state"] },
);

export const artifact = fc.record(
  { artifactId: id, name: id, description: text, parts, metadata },
  { requiredKeys: ["artifactId", "parts"] },
);

export const task: fc.Arbitrary<WireTask> = fc
  .record(
    {
      id,
      contextId: id,
      status,
      artifacts: fc.array(artifact, { maxLength: 3 }),
      history: fc.array(message, { maxLength: 2 }),
      metadata,
    },
    { requiredKeys: ["id", "contextId", "status"] },
  )
  .map(overWire);
