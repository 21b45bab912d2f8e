/**
 * A provider refuses a whole request over one keyword that it lacks in one tool's schema. So a schema is rewritten with
 * the keywords that all of them take, and the rest is said in its descriptions. Input is checked against the original.
 */

import { isObject, type JsonObject } from "../core/json.ts";

type Schema = Record<string, unknown>;

const TYPES = ["object", "array", "string", "number", "integer", "boolean", "null"];
const BOUND = /^(min|max)(imum|Length|Items)$/;
/** These tell a model nothing. */
const DROPPED = /^(\$(schema|id|defs|comment|anchor)|definitions|id|title|x-.*)$/;
/** References are written out, and a few that refer to each other can multiply without end. */
const MAX_REFERENCES = 300;

/** Gemini wants a type for every value, and items for every array. */
const UNNESTED = ["string", "number", "boolean", "object"].map((type) => ({ type }));
const ANY_VALUE = [...UNNESTED, { type: "array", items: { anyOf: UNNESTED } }];

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const schemaOf = (value: unknown): Schema => (isObject(value) ? value : {});
const typeOf = (value: unknown): string => (value === null ? "null" : Array.isArray(value) ? "array" : typeof value);

function described(schema: Schema, ...texts: unknown[]): Schema {
  const description = [...texts, schema.description].filter((text) => text && typeof text === "string").join(" ");
  return description ? { ...schema, description } : schema;
}

/** Both schemas at once. Where they disagree, the second is told. */
function merged(a: Schema, b: Schema): Schema {
  const both = { ...a, ...b };
  if (a.properties && b.properties) both.properties = { ...schemaOf(a.properties), ...schemaOf(b.properties) };
  if (a.required && b.required) both.required = [...new Set([...listOf(a.required), ...listOf(b.required)])];
  return both;
}

/** Any one of these. Gemini takes no other keyword beside `anyOf`, so the first says what holds for all. */
function union(choices: Schema[], description?: unknown): Schema {
  const flat = choices.flatMap((choice): Schema[] => (choice.anyOf as Schema[] | undefined) ?? [choice]);
  const [first = {}, ...others] = new Map(flat.map((choice) => [JSON.stringify(choice), choice])).values();
  return others.length === 0 ? described(first, description) : { anyOf: [described(first, description), ...others] };
}

class Rewriter {
  readonly #root: Schema;
  #references = 0;

  constructor(root: Schema) {
    this.#root = root;
  }

  /** `within` lists the references that are being written out around this schema. */
  rewrite(given: unknown, within: readonly string[]): Schema {
    const entered = [...within];
    const { anyOf, oneOf, ...own } = this.#inlined(given, entered);
    const choices = listOf(anyOf ?? oneOf);
    if (choices.length === 0) return this.#plain(own, entered);
    const { description, ...shared } = own;
    const rewritten = choices.map((choice) => this.rewrite({ allOf: [shared, choice] }, entered));
    return union(rewritten, description);
  }

  /** The schema with its `$ref` and `allOf` merged into it. It adds the references that it follows to `entered`. */
  #inlined(given: unknown, entered: string[]): Schema {
    const { $ref, allOf, ...own } = schemaOf(given);
    const parts = listOf(allOf).map((part) => this.#inlined(part, entered));
    if (typeof $ref === "string") {
      const target = this.#resolve($ref);
      const isRepeated = entered.includes($ref) || this.#references++ > MAX_REFERENCES;
      entered.push($ref);
      parts.unshift(
        isRepeated
          ? { type: target.type, description: target.description, shapedLike: $ref }
          : this.#inlined(target, entered),
      );
    }
    return [...parts, own].reduce(merged);
  }

  #resolve(reference: string): Schema {
    const [document, pointer = ""] = reference.split("#");
    const steps = pointer.split("/").slice(1);
    const step = (holder: unknown, key: string): unknown =>
      (holder as Schema | undefined)?.[key.replaceAll("~1", "/").replaceAll("~0", "~")];
    return document ? {} : schemaOf(steps.reduce(step, this.#root));
  }

  /** A schema without references or choices. */
  #plain(schema: Schema, within: readonly string[]): Schema {
    const { type, description, properties, required, additionalProperties, items, prefixItems, ...others } = schema;
    const { enum: listed, const: constant, ...rest } = others;
    const values = "const" in others ? [constant] : listOf(listed);
    const implied = properties ? ["object"] : (items ?? prefixItems) ? ["array"] : values.map(typeOf);
    const types = TYPES.filter((known) => [type ?? implied].flat().includes(known));
    const isTextEnum = values.length > 0 && values.every((value) => typeof value === "string" && value !== "");
    const bounds: Schema = {};
    const said: Schema = values.length > 0 && !isTextEnum ? { enum: values } : {};
    for (const [keyword, value] of Object.entries(rest)) {
      if (BOUND.test(keyword) && typeof value === "number" && types.length === 1) bounds[keyword] = value;
      else if (!DROPPED.test(keyword) && value !== undefined) said[keyword] = value;
    }
    const tuple = prefixItems ?? items;
    if (Array.isArray(tuple)) said.prefixItems = tuple;
    const shapes: Record<string, () => Schema> = {
      string: () => (isTextEnum ? { enum: values } : {}),
      array: () => ({ items: union([tuple].flat().map((item) => this.rewrite(item, within))) }),
      object: () => {
        const fields = Object.entries(schemaOf(properties)).filter(([, field]) => field !== false);
        const needed = listOf(required).filter((name) => fields.some(([known]) => known === name));
        return {
          properties: Object.fromEntries(fields.map(([name, field]) => [name, this.rewrite(field, within)])),
          required: needed.length > 0 ? [...new Set(needed)] : undefined,
          additionalProperties:
            Object.keys(schemaOf(additionalProperties)).length > 0
              ? this.rewrite(additionalProperties, within)
              : additionalProperties === undefined
                ? undefined
                : !!additionalProperties,
        };
      },
    };
    const typed = types.map((name) => ({ type: name, ...bounds, ...shapes[name]?.() }));
    const note = Object.keys(said).length > 0 && JSON.stringify(said);
    return union(typed.length > 0 ? typed : ANY_VALUE, described({}, description, note).description);
  }
}

/** The top of a tool's schema must be one object, so a choice of objects becomes one that has all their fields. */
function oneObject(schema: Schema): Schema {
  const shapes = ((schema.anyOf ?? [schema]) as Schema[]).filter(({ type }) => type === "object");
  if (shapes.length < 2) return { type: "object", properties: {}, ...shapes[0] };
  const fields = shapes.map((shape) => schemaOf(shape.properties));
  const names = [...new Set(fields.flatMap(Object.keys))];
  const choicesFor = (name: string): Schema[] =>
    fields.flatMap((own) => (Object.hasOwn(own, name) ? [schemaOf(own[name])] : []));
  const required = names.filter((name) => shapes.every((shape) => listOf(shape.required).includes(name)));
  return {
    type: "object",
    description: `The input must fit one of: ${JSON.stringify(shapes)}`,
    properties: Object.fromEntries(names.map((name) => [name, union(choicesFor(name))])),
    required: required.length > 0 ? required : undefined,
  };
}

/** Fields whose names the provider refuses are described in words, and the model may still write them. */
function withFieldsNamed(schema: Schema, allowed: RegExp): Schema {
  const fields = Object.entries(schemaOf(schema.properties));
  const refused = Object.fromEntries(fields.filter(([name]) => !allowed.test(name)));
  if (Object.keys(refused).length === 0) return schema;
  const required = listOf(schema.required);
  return described(
    {
      ...schema,
      properties: Object.fromEntries(fields.filter(([name]) => allowed.test(name))),
      required: required.filter((name) => allowed.test(String(name))),
      additionalProperties: true,
    },
    `It also has these fields: ${JSON.stringify({ properties: refused, required })}`,
  );
}

export function portableSchema(schema: JsonObject, fieldNames: RegExp = /^/): Schema {
  return withFieldsNamed(oneObject(new Rewriter(schema).rewrite(schema, ["#"])), fieldNames);
}
