import { isObject, type JsonObject } from "../json.ts";

/** Whether a JSON Schema gives the text at `place` the format `path`, in any of its alternatives. */
export function isPathAt(root: JsonObject, place: readonly PropertyKey[]): boolean {
  const visit = (schema: unknown, here: readonly PropertyKey[], seen: unknown[] = []): boolean => {
    if (!isObject(schema) || seen.includes(schema)) return false;
    const { $ref, anyOf, oneOf, allOf, properties, additionalProperties, items } = schema;
    const [step, ...rest] = here;
    const alternatives = [typeof $ref === "string" && referred(root, $ref), anyOf, oneOf, allOf].flat();
    if (alternatives.some((alternative) => visit(alternative, here, [...seen, schema]))) return true;
    if (step === undefined) return schema.format === "path";
    if (typeof step === "number") return visit(items, rest);
    return visit((isObject(properties) && properties[String(step)]) || additionalProperties, rest);
  };
  return visit(root, place);
}

/** Follows a reference such as `#/$defs/folder`. */
function referred(root: JsonObject, reference: string): unknown {
  const steps = reference.split("/").slice(1);
  return steps.reduce<unknown>((schema, step) => isObject(schema) && schema[step], root);
}
