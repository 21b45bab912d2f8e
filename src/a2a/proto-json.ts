import { isObject } from "../core/json.ts";

/** What these fields hold is the caller's own, and stays as it is. */
const OPAQUE = new Set(["data", "metadata"]);

function camelCase(name: string): string {
  return name.includes("_") ? name.replace(/(?<=[a-z])_([a-z])/g, (_, letter: string) => letter.toUpperCase()) : name;
}

/**
 * Protocol Buffers' JSON lets a field go by its snake_case name, and lets null stand for one that is not set.
 * This gives the camelCase form with no nulls, and copies only what it changes.
 */
export function canonical(json: unknown): unknown {
  if (Array.isArray(json)) {
    const items = json.map(canonical);
    return items.every((item, index) => item === json[index]) ? json : items;
  }
  if (!isObject(json)) return json;
  let copy: Record<string, unknown> | undefined;
  for (const name in json) {
    const given = json[name];
    const isUnset = given === null && (name !== "data" || hasOtherBody(json));
    const value = isUnset ? undefined : OPAQUE.has(name) ? given : canonical(given);
    const proper = camelCase(name);
    if (value === given && proper === name) continue;
    copy ??= { ...json };
    copy[proper] = proper === name ? value : (json[proper] ?? value);
  }
  return copy ?? json;
}

/** Null is data like any other, unless the part is plainly of another kind. */
function hasOtherBody({ text, raw, url }: Record<string, unknown>): boolean {
  return (text ?? raw ?? url ?? null) !== null;
}
