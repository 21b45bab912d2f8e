/** The team files of a folder, read just far enough to tell them apart. A broken one gives what it can. */

import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { parseDocument } from "yaml";
import { isObject } from "../core/json.ts";

export const MAX_TEAM_FILE_BYTES = 2_000_000;

export interface TeamOutline {
  /** The file's name in its folder. */
  file: string;
  /** The team's `name` as it is written, if that can be read. */
  name: string | undefined;
  /** What a file keeps when it is renamed, and no other file gets. */
  birth: string | undefined;
  written: Record<string, unknown>;
}

export function looksLikeTeamFile(text: string): boolean {
  return [/\bversion["']?\s*:\s*["']?1\b/, /\bname["']?\s*:/, /\bagents["']?\s*:/].every((key) => key.test(text));
}

function textOf(path: string): string {
  try {
    const found = statSync(path);
    return found.isFile() && found.size <= MAX_TEAM_FILE_BYTES ? readFileSync(path, "utf8") : "";
  } catch {
    // Whoever needs the file itself reports why it cannot be read.
    return "";
  }
}

function parsed(text: string): Record<string, unknown> {
  try {
    const written: unknown = parseDocument(text.replace(/\r\n?/g, "\n"), { merge: true, logLevel: "silent" }).toJS();
    return isObject(written) ? written : {};
  } catch {
    return {};
  }
}

/** A link to a file of the same folder, or its name in another case, is that file. */
function ownName(path: string): string {
  if (!existsSync(path)) return basename(path);
  const real = realpathSync.native(path);
  return basename(dirname(real) === realpathSync.native(dirname(path)) ? real : path);
}

export function outlineOf(path: string): TeamOutline {
  const written = parsed(textOf(path));
  const found = existsSync(path) ? statSync(path) : undefined;
  return {
    file: ownName(path),
    name: typeof written.name === "string" ? written.name : undefined,
    birth: found?.birthtimeMs ? `${found.ino}:${found.birthtimeMs}` : undefined,
    written,
  };
}

/** The team at `path`, and then the others of its folder. `known` names team files that may not look like one. */
export function outlinesBeside(path: string, known: readonly string[] = []): [TeamOutline, ...TeamOutline[]] {
  const dir = dirname(path);
  const own = outlineOf(path);
  const others = (existsSync(dir) ? readdirSync(dir).sort() : [])
    .filter((file) => known.includes(file) || (/\.ya?ml$/i.test(file) && looksLikeTeamFile(textOf(join(dir, file)))))
    .map((file) => outlineOf(join(dir, file)))
    .filter(({ file }) => file !== own.file);
  return [own, ...new Map(others.map((other) => [other.file, other])).values()];
}
