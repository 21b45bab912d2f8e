export type Json = string | number | boolean | null | readonly Json[] | JsonObject;

export interface JsonObject {
  readonly [key: string]: Json | undefined;
}

/** What is left of a value that has been through JSON. */
// biome-ignore lint/suspicious/noConfusingVoidType: a step may return nothing
export type Jsonified<T> = T extends string | number | boolean | null | undefined | void
  ? T
  : T extends { toJSON(): infer Written }
    ? Written
    : T extends bigint | symbol | ((...args: never[]) => unknown) | ReadonlyMap<unknown, unknown> | ReadonlySet<unknown>
      ? never
      : { [Key in keyof T]: Jsonified<T[Key]> };

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** JSON with sorted keys, so that equal values give equal text. */
export function stableJson(value: unknown): string {
  return JSON.stringify(value, (_key, item: unknown) =>
    isObject(item) ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1))) : item,
  );
}

/** Whether parsing has rounded a whole number in it, which is usually someone's id. */
export function hasRoundedNumber(value: unknown): boolean {
  if (typeof value === "object" && value !== null) return Object.values(value).some(hasRoundedNumber);
  if (value === Infinity || value === -Infinity) return true;
  // From 1e21 on, a number is written with an exponent, as a measure is and an id is not.
  return Number.isInteger(value) && !Number.isSafeInteger(value) && Math.abs(Number(value)) < 1e21;
}
