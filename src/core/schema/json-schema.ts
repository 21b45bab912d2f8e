import type { JsonObject } from "../json.ts";

/** What is wrong with `value` under a JSON Schema, or undefined if nothing is. */
export async function schemaProblem(schema: JsonObject, value: unknown): Promise<string | undefined> {
  if (value === undefined) return "there is no data";
  const { Validator } = await import("@cfworker/json-schema");
  const { errors } = new Validator(structuredClone(schema) as object, "2020-12").validate(value);
  const cause = errors.findLast((error) => error.keyword !== "false");
  return cause && `${cause.instanceLocation.replace("#", "data")}: ${cause.error}`;
}
