// What the stand-ins of all providers share.

export interface Turn {
  text?: string;
  /** Arguments that are a string are sent as they are. */
  calls?: [name: string, input: object | string][];
  /** In the provider's own word. */
  stop?: string;
}

/** A request, in the same terms for every provider. */
export interface Seen {
  body: any;
  tools: { name: string; description: string; schema: any }[];
  results: string[];
  pictures: string[];
  /** The signatures that came back. */
  signatures: string[];
}

export interface Api {
  name: string;
  path: RegExp;
  /** Throws the provider's message if it would refuse the request. */
  read(body: any): Omit<Seen, "body">;
  events(turn: Turn, number: number): object[];
}

/** Every reply reports these counts. `cached` is a part of `input`. */
export const USAGE = { input: 1000, cached: 800, output: 50 };

export function must(holds: unknown, message: string): void {
  if (!holds) throw new Error(message);
}

/** A schema and all that are inside it. */
export function within(schema: any): any[] {
  if (typeof schema !== "object") return [schema];
  const { properties = {}, items = [], anyOf = [], oneOf = [], allOf = [] } = schema;
  return [schema, ...[Object.values(properties), items, anyOf, oneOf, allOf].flat().flatMap(within)];
}

export function mustBeOneObject(schema: any): void {
  const isOne = schema.type === "object" && !["anyOf", "oneOf", "allOf", "enum", "not"].some((key) => key in schema);
  must(isOne, "schema must have type 'object' and not have 'oneOf'/'anyOf'/'allOf'/'enum'/'not' at the top level");
}

export function mustFitOpenAi(schema: any): void {
  mustBeOneObject(schema);
  must(schema.properties, "object schema missing properties");
  for (const { type, items } of within(schema)) must(type !== "array" || items, "array schema missing items");
}

export const signatureOf = (api: string, number: number) => `${api}-signature-${number}`;
export const isSigned = (api: string, signature: unknown) => new RegExp(`^${api}-signature-\\d+$`).test(`${signature}`);
export const written = (input: object | string) => (typeof input === "string" ? input : JSON.stringify(input));
export const afterComma = (dataUrl: string) => dataUrl.split(",")[1]!;

export function toolOf({ name, description, parameters, input_schema }: any): Seen["tools"][number] {
  return { name, description, schema: parameters ?? input_schema };
}
