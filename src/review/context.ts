import type { AccessGrant } from "../access/grant.ts";
import type { Slice } from "../config/slice.ts";
import type { Records } from "../store/store.ts";
import type { ReviewGrant } from "./grant.ts";

/** What the wrapper has and the agent's own code has not. */
export interface ReviewContext {
  slice: Slice;
  grant: AccessGrant;
  review: ReviewGrant;
  records: Records;
}

/** Names come from the wire, and "constructor" is a name too. */
export function named<Value>(values: Record<string, Value>, name: string): Value | undefined {
  return Object.hasOwn(values, name) ? values[name] : undefined;
}
