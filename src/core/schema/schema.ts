import type { JsonObject } from "../json.ts";

/** A Standard Schema, such as zod's, as far as its types go. It must also be able to give its JSON Schema. */
export interface Schema<Input = unknown, Output = unknown> {
  readonly "~standard": { readonly types?: { readonly input: Input; readonly output: Output } | undefined };
}

export type AnySchema = Schema | JsonObject;

/** What a schema takes. */
export type InputOf<Given> = Given extends Schema<infer Input> ? Input : unknown;

/** What a schema gives, with its defaults filled in. */
export type OutputOf<Given, Otherwise = unknown> = Given extends Schema<unknown, infer Output> ? Output : Otherwise;

/** `Holder`, whose `data` has the schema's type if there is such a schema. */
export type WithData<Holder, Given> = [Given] extends [Schema]
  ? Omit<Holder, "data"> & { data: OutputOf<Given> }
  : Holder;
