/** The kinds of value that settings share. */

import * as z from "zod";
import { DURATION, DURATION_HELP, durationMs } from "./duration.ts";

/** `${NAME}` always gives text, so a number may come as text. */
function numeric<Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>, z.input<Schema> | string> {
  const read = (value: unknown): unknown =>
    typeof value === "string" && value.trim() !== "" && !Number.isNaN(Number(value)) ? Number(value) : value;
  return z.preprocess(read, schema) as z.ZodType<z.output<Schema>, z.input<Schema> | string>;
}

export const count = numeric(z.int().min(0));
export const positiveCount = numeric(z.int().min(1));
export const amount = numeric(z.number().min(0));
export const port = numeric(z.int().min(1).max(65_535));

/** Parses to milliseconds. */
export const duration = z
  .union([z.string().regex(DURATION, DURATION_HELP), z.literal(0)], DURATION_HELP)
  .transform((text) => durationMs(text) ?? 0);

export const rate = z.strictObject({
  count: positiveCount.describe("How many"),
  per: duration.refine((ms) => ms > 0, "Expected more than 0").describe("In how long"),
});

/** An agent's name is also a folder's name, a part of a token and a word on the command line. */
export const name = z
  .string()
  .regex(/^[\p{L}\p{N}][\p{L}\p{N}_-]{0,62}$/u, "Expected a name of letters, digits, - and _");

/** A file or folder, relative to the team file. `export` copies what such a setting names. */
export const filePath = z.string().min(1).meta({ format: "path" });

export const variableName = z.string().regex(/^[A-Za-z_]\w*$/, "Expected the name of an environment variable");

/** `${NAME}` passes, since commands that need no secrets leave unset variables as they are written. */
export const httpUrl = z
  .string()
  .refine(
    (text) => text.includes("${") || (/^https?:\/\//.test(text) && URL.canParse(text)),
    "Expected an address that starts with http:// or https://",
  );

/** One value, or a list of them. Parses to a list. */
export function oneOrMany<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  return z.union([z.array(item).min(1), item]).transform((value) => (Array.isArray(value) ? value : [value]));
}
