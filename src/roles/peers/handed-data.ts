import { isObject, type Json } from "../../core/json.ts";

/**
 * Data that a worker or a model wrote, as the next agent may get it. `refactor` lets a change pass review with no new
 * test, so it is taken from the request, and never from those whose work is reviewed.
 */
export function handedData(written: Json | undefined, requested: Json | undefined): Json | undefined {
  if (!isObject(written)) return written;
  const { refactor, ...rest } = written;
  return isObject(requested) && requested.refactor === true ? { ...rest, refactor: true } : rest;
}
