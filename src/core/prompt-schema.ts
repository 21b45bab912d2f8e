/** A prompt's schemas are JSON Schemas, or Standard Schemas such as zod's that can give one. */

import type { StandardJSONSchemaV1, StandardSchemaV1 } from "@standard-schema/spec";
import { messageOf, TeamError } from "./errors.ts";
import { isObject, type JsonObject } from "./json.ts";
import { schemaProblem } from "./json-schema.ts";

type Standard = StandardSchemaV1.Props & Partial<StandardJSONSchemaV1.Props>;

const CONSTRAINT =
  /^(type|enum|const|\$ref|(any|one|all)Of|not|if|required|(additional|pattern)?[pP]roperties|(prefixI|i)tems|pattern|(min|max)(imum|Length|Items|Properties))$/;
const ANNOTATION = /^(\$schema|\$id|title|description)$/;
const TYPE = /^(object|array|string|number|integer|boolean|null)$/;

function isPlainJson(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return typeof value !== "function";
  const isPlain = Array.isArray(value) || [Object.prototype, null].includes(Object.getPrototypeOf(value));
  return isPlain && Object.values(value).every(isPlainJson);
}

/** zod marks the JSON Schemas that it writes as Standard Schemas too. Those count as the JSON that they are. */
function standardOf(schema: unknown): Standard | undefined {
  return schema instanceof Object && "~standard" in schema && !isPlainJson(schema)
    ? (schema["~standard"] as Standard)
    : undefined;
}

function invalid(what: string, why: string): TeamError {
  return new TeamError("schema_invalid", `${what} cannot be used: ${why}.`, {
    hint: 'Give a JSON Schema, such as { type: "object", properties: { … } }, or a zod 4 schema, such as z.object({ … }).',
  });
}

/** The JSON Schema of what a model must write. `what` names the schema in an error. */
export function toJsonSchema(schema: unknown, what: string): JsonObject {
  const standard = standardOf(schema);
  if (!standard) {
    if (isObject(schema) && isPlainJson(schema)) return schema as JsonObject;
    throw invalid(what, "it is neither a JSON Schema nor a Standard Schema");
  }
  if (!standard.jsonSchema) throw invalid(what, `this ${standard.vendor} schema cannot give its JSON Schema`);
  try {
    return standard.jsonSchema.input({ target: "draft-2020-12" }) as JsonObject;
  } catch (error) {
    throw invalid(what, messageOf(error));
  }
}

/** A validator ignores words that it does not know, so an example such as `{ city: "string" }` would accept anything. */
export function toAnswerSchema(schema: unknown): JsonObject {
  const what = "The prompt's schema";
  const json = toJsonSchema(schema, what);
  const keys = Object.keys(json).filter((key) => !ANNOTATION.test(key));
  if (keys.length > 0 && !keys.some((key) => CONSTRAINT.test(key)))
    throw invalid(what, `none of its keys (${keys.join(", ")}) is a JSON Schema constraint`);
  const unknownType = [json.type ?? []].flat().find((type) => !TYPE.test(String(type)));
  if (unknownType !== undefined) throw invalid(what, `${JSON.stringify(unknownType)} is no JSON type`);
  return json;
}

/** The value as the schema gives it, with a Standard Schema's defaults and transforms, or what is wrong with it. */
export async function parseWith(schema: JsonObject, value: unknown): Promise<{ value?: unknown; problem?: string }> {
  const standard = standardOf(schema);
  if (!standard) return { value, problem: await schemaProblem(schema, value) };
  const result = await standard.validate(value);
  if (!result.issues) return { value: result.value };
  const problems = result.issues.map(({ path = [], message }) => {
    const steps = path.map((step) => String(typeof step === "object" ? step.key : step));
    return `${["data", ...steps].join("/")}: ${message}`;
  });
  return { problem: problems.join("; ") };
}
