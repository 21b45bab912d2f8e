/** Finds the values in an agent's settings that must not go out. */

import { unescape as percentDecoded } from "node:querystring";
import { isObject } from "../core/json.ts";
import { MIN_DISTINCT_CHARS } from "../core/redaction/redaction.ts";
import { encodingsOf } from "./encodings.ts";

const SECRET_NAME =
  /(key(_file)?|token|secret|pass(word|wd|phrase|code)?|pwd|credentials?|authorization|cookie|signature|(^|[_-])(pat|pin|pw|sig|auth))$/i;
/** Settings that map names to values, any of which may be a secret. */
const VALUE_MAPS = new Set(["env", "headers"]);
/** What cards publish. A skill's schema may well have a property named `env`. */
const PUBLISHED = new Set(["skills", "declared"]);

/** Hiding these would garble ordinary text, whatever their name. So would hiding a variable that is still unread. */
const NO_SECRET = /^(.{0,2}|true|false|yes|off|none|null|\$\{.*)$/is;
const SECRET_FILE = /\.(pem|key|json)$/;
const ADDRESS = /^\S*?([a-z][a-z\d+]*):\/\/(?:([^/?#:\s]*)(?::([^/?#\s]*))?@)?[^?#\s]*(?:\?([^#\s]*))?\S*$/i;
/** In a query, a connection string or JSON. */
const ASSIGNMENT = /(?<![\w-])([\w-]+)(?:=|":\s*")([^\s;&"]+)/g;
const MIN_LINE_CHARS = 16;

/** The secret in a value: all of it if its name says so, or the password in an address. */
export function secretIn(value: string, name: string): string | undefined {
  return SECRET_NAME.test(name) ? value : ADDRESS.exec(value)?.[3];
}

/** A value that is too short to be told from ordinary text, such as 8080, is a secret only if its name says so. */
function unlessShort(value: string, name: string): string[] {
  return SECRET_NAME.test(name) || value.length >= MIN_DISTINCT_CHARS ? [value] : [];
}

function isListed(name: string, plain: readonly string[]): boolean {
  return plain.some((listed) => listed.toLowerCase() === name.toLowerCase());
}

/** The credentials in an address. A database's user name and options, such as `sslmode`, are none. */
function inAddress(text: string, plain: readonly string[]): string[] {
  const [, scheme, user = "", password = "", query = ""] = ADDRESS.exec(text) ?? [];
  if (!scheme) return [];
  const isWeb = /^(http|ws)s?$/i.test(scheme);
  const parameters = query.split("&").flatMap((pair) => {
    const [, name = "", value = ""] = /^(?:([^=]*)=)?(.*)$/.exec(pair) ?? [];
    return (isWeb || SECRET_NAME.test(name)) && !isListed(name, plain) ? unlessShort(value, name) : [];
  });
  return [password, ...(isWeb ? unlessShort(user, "") : []), ...parameters].flatMap((part) => [
    part,
    percentDecoded(part),
    percentDecoded(part.replaceAll("+", " ")),
  ]);
}

/** A secret, and the parts of it that a service may quote alone, or that reach a log line by line. */
function withParts(secret: string): string[] {
  const [, scheme = "", token = ""] = /^(bearer|basic|token|bot|api-?key) +(\S+)$/i.exec(secret.trim()) ?? [];
  const login = /^basic$/i.test(scheme) ? Buffer.from(token, "base64").toString() : "";
  const assigned = [...secret.matchAll(ASSIGNMENT)].map(([, name = "", value = ""]) =>
    SECRET_NAME.test(name) ? value : "",
  );
  const lines = secret.split(/\r?\n/).filter((line) => line.length >= MIN_LINE_CHARS && !line.startsWith("-----"));
  return [secret.trim(), token, login.slice(login.indexOf(":") + 1), ...assigned, ...lines];
}

function find(value: unknown, name: string, parent: string, plain: readonly string[]): string[] {
  if (PUBLISHED.has(name) && parent !== "env") return [];
  if (Array.isArray(value)) return value.flatMap((item) => find(item, name, parent, plain));
  if (isObject(value)) return Object.entries(value).flatMap(([key, item]) => find(item, key, name, plain));
  if (typeof value !== "string") return [];
  const isNamedSecret = SECRET_NAME.test(name) && !SECRET_FILE.test(value);
  const isSecret = (VALUE_MAPS.has(parent) || isNamedSecret) && !isListed(name, plain);
  return [...(isSecret ? unlessShort(value, name).flatMap(withParts) : []), ...inAddress(value, plain)];
}

/**
 * Every string to hide for these settings: the values of `env` and `headers` but for those named in `plain`,
 * settings such as `token`, and the credentials in addresses, each in its common encodings.
 */
export function secretsIn(settings: unknown, plain: readonly string[] = []): string[] {
  const secrets = find(settings, "", "", plain).filter((secret) => !NO_SECRET.test(secret));
  return [...new Set(secrets.flatMap(encodingsOf))];
}
