/** A prompt's schemas are JSON Schemas, or Standard Schemas such as zod's that can give one. */

import type { StandardJSONSchemaV1, StandardSchemaV1 } from "@standard-schema/spec";
import { messageOf, TeamError } from "../errors.ts";
import { isObject, type JsonObject } from "../json.ts";
import { schemaProblem } from "./json-schema.ts";
import type { AnySchema } from "./schema.ts";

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

const GIVE_SCHEMA =
  'Give a JSON Schema, such as { type: "object", properties: { … } }, or a zod 4 schema, such as z.object({ … }).';

function invalid(what: string, why: string, hint = GIVE_SCHEMA): TeamError {
  return new TeamError("schema_invalid", `${what} cannot be used: ${why}.`, { hint });
}

/** The JSON Schema of what a model must write. `what` names the schema in an error. */
export function toJsonSchema(schema: unknown, what: string, side: "input" | "output" = "input"): JsonObject {
  const standard = standardOf(schema);
  if (!standard) {
    if (isObject(schema) && isPlainJson(schema)) return schema as JsonObject;
    throw invalid(what, "it is neither a JSON Schema nor a Standard Schema");
  }
  if (!standard.jsonSchema) throw invalid(what, `this ${standard.vendor} schema cannot give its JSON Schema`);
  try {
    return standard.jsonSchema[side]({ target: "draft-2020-12" }) as JsonObject;
  } catch (error) {
    throw invalid(
      what,
      messageOf(error),
      "Use only the types of JSON. For a date, use z.iso.date() or z.iso.datetime().",
    );
  }
}

/** For a schema that checks its values itself in the end, and so need not be able to give a JSON Schema. */
export function jsonSchemaIfAny(schema: unknown, what: string): JsonObject | undefined {
  if (!standardOf(schema)) return toAnswerSchema(schema, what);
  try {
    return toJsonSchema(schema, what);
  } catch {
    return undefined;
  }
}

/** A validator ignores words that it does not know, so an example such as `{ city: "string" }` would accept anything. */
export function toAnswerSchema(schema: unknown, what = "The prompt's schema"): JsonObject {
  const json = toJsonSchema(schema, what);
  const keys = Object.keys(json).filter((key) => !ANNOTATION.test(key));
  if (keys.length > 0 && !keys.some((key) => CONSTRAINT.test(key)))
    throw invalid(what, `none of its keys (${keys.join(", ")}) is a JSON Schema constraint`);
  const unknownType = [json.type ?? []].flat().find((type) => !TYPE.test(String(type)));
  if (unknownType !== undefined) throw invalid(what, `${JSON.stringify(unknownType)} is no JSON type`);
  return json;
}

type Issue = { path: string[]; message: string };

/** The value as a Standard Schema gives it, with its defaults and transforms, or each thing that is wrong with it. */
export async function issuesOf(schema: AnySchema, value: unknown): Promise<{ value?: unknown; issues?: Issue[] }> {
  const result = await (schema["~standard"] as Standard).validate(value);
  if (!result.issues) return { value: result.value };
  const stepOf = (step: PropertyKey | { key: PropertyKey }): string =>
    String(typeof step === "object" ? step.key : step);
  return { issues: result.issues.map(({ path = [], message }) => ({ path: path.map(stepOf), message })) };
}

/** The value as either kind of schema gives it, or what is wrong with it. */
export async function parseWith(schema: AnySchema, given: unknown): Promise<{ value?: unknown; problem?: string }> {
  if (!standardOf(schema)) return { value: given, problem: await schemaProblem(schema as JsonObject, given) };
  const { value, issues } = await issuesOf(schema, given);
  return {
    value,
    problem: issues?.map(({ path, message }) => `${["data", ...path].join("/")}: ${message}`).join("; "),
  };
}
