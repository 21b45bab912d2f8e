/**
 * A2A 1.0 JSON is the only form that the rest of the program knows. Each `write` function in this folder gives an
 * older form of it, and each `read` function takes one back. A reader never throws and never repairs: what is wrong
 * in its input stays wrong in its output, for validation to report.
 */

import { isObject } from "../../core/json.ts";

/** "0.3" is the JSON-RPC form of 0.2 and 0.3, and "0.3-rest" the Protocol Buffers form that 0.3 uses over REST. */
export type OldShape = "0.1" | "0.3" | "0.3-rest";

/** Readers take "1.0" too, with the older spellings that peers and tutorials mix into it. */
export type Shape = OldShape | "1.0";

export type Fields = Record<string, unknown>;

/** Old peers write null for a field that they have not set. */
export function fieldsOf(json: unknown): Fields {
  return isObject(json) ? Object.fromEntries(Object.entries(json).filter(([, value]) => value !== null)) : {};
}

/** Leaves out what is undefined. The type is what the fields mean, not a promise that they are valid. */
export function defined<T = Fields>(fields: Fields): T {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as T;
}

export function mapList(list: unknown, read: (item: unknown, index: number) => unknown): unknown {
  return Array.isArray(list) ? list.map(read) : list;
}

/** The `kind` that 0.3's JSON-RPC form, and no other, puts on an object. */
export function kind(name: string, shape: OldShape): string | undefined {
  return shape === "0.3" ? name : undefined;
}

/** A 0.1 object under the id that its caller gave the task, if it gave one. */
export function renamed(written: Fields, taskName: string | undefined): Fields {
  return taskName === undefined ? written : { ...written, id: taskName };
}
