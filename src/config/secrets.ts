import { isObject } from "../core/json.ts";

const SECRET_NAME = /(^|[_-])(key(_file)?|token|secret|password|credentials?|authorization)$/i;
/** Hiding a shorter value would garble ordinary text. */
const MIN_SECRET_CHARS = 8;

/** The secret in a value: all of it if its name says so, or the password in an address. */
export function secretIn(value: string, name: string): string | undefined {
  return SECRET_NAME.test(name) ? value : /^[a-z+]+:\/\/[^/:@]*:([^/@]+)@/.exec(value)?.[1];
}

/** The secrets to hide from text. The path of a file that holds one is none. */
export function secretsIn(value: unknown, name = ""): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => secretsIn(item, name));
  if (isObject(value)) return [...new Set(Object.entries(value).flatMap(([key, item]) => secretsIn(item, key)))];
  if (typeof value !== "string") return [];
  const secret = secretIn(value, name);
  return secret && secret.length >= MIN_SECRET_CHARS && !/^\$\{|\.(pem|key|json)$/.test(secret) ? [secret] : [];
}
