import { join } from "node:path";
import { isObject } from "../core/json.ts";
import type { Path } from "../core/schema/problem.ts";
import { readEnvFile } from "./env-file.ts";

export type Variables = Record<string, string | undefined>;

const REFERENCE = /\$\$\{|\$\{([A-Za-z_]\w*)(?::-([^}]*))?\}/g;

/** The environment, over the `.env` in this folder. */
export function readVariables(dir: string, environment: Variables): Variables {
  const file = readEnvFile(join(dir, ".env"));
  return { ...file, ...Object.fromEntries(Object.entries(environment).filter(([, value]) => value)) };
}

/** A copy of a parsed file, in which `change` has rewritten each text value. */
export function mapTexts(value: unknown, change: (text: string, path: Path) => string, path: Path = []): unknown {
  const inner = (item: unknown, step: PropertyKey): unknown => mapTexts(item, change, [...path, step]);
  if (Array.isArray(value)) return value.map(inner);
  if (isObject(value)) return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, inner(item, key)]));
  return typeof value === "string" ? change(value, path) : value;
}

/** Replaces `${NAME}` in values, so a variable can never add keys. One that is unset stays as it is written. */
export function substitute(
  value: unknown,
  variables: Variables,
  onReference: (name: string, path: Path, found: boolean) => void,
): unknown {
  return mapTexts(value, (written, path) =>
    written.replace(REFERENCE, (whole: string, name: string | undefined, fallback: string | undefined) => {
      if (name === undefined) return "${";
      const text = variables[name] || fallback;
      onReference(name, path, text !== undefined);
      return text ?? whole;
    }),
  );
}
