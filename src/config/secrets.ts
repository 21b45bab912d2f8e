import { isObject } from "../core/json.ts";

const SECRET_NAME = /(^|[_-])(key|token|secret|password|credentials?|authorization)$/i;
/** Hiding a shorter value would garble ordinary text. */
const MIN_SECRET_CHARS = 8;

/** The values under names that say they are secret, and the passwords in addresses. */
export function secretsIn(value: unknown, name = ""): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => secretsIn(item, name));
  if (isObject(value)) return [...new Set(Object.entries(value).flatMap(([key, item]) => secretsIn(item, key)))];
  if (typeof value !== "string") return [];
  const secret = SECRET_NAME.test(name) ? value : /^[a-z+]+:\/\/[^/:@]*:([^/@]+)@/.exec(value)?.[1];
  return secret && secret.length >= MIN_SECRET_CHARS && !secret.startsWith("${") ? [secret] : [];
}
