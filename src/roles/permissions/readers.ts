/** Which files of a folder exist for a person. */

import { realpath } from "node:fs/promises";
import { posix, relative, resolve } from "node:path";
import picomatch from "picomatch";
import type { Probe } from "../../core/agent/define-agent.ts";
import { type Audience, narrowest } from "./audience.ts";
import type { Readers } from "./options.ts";

/** Takes a name that is relative to the folder. */
export type NameTest = (name: string) => boolean;

/** Some file systems take these spellings for one name, so a pattern covers them all. */
function fold(name: string): string {
  const plain = name.normalize("NFC").toLowerCase().replaceAll("ς", "σ").replaceAll("\\", "/");
  return posix.normalize(plain).replace(/\/$/, "");
}

/** A pattern covers what it matches and all that is inside. As in .gitignore, one with no slash applies at any depth. */
function coveredBy(pattern: string): NameTest {
  const folded = fold(pattern.trim());
  if (folded === ".") return () => true;
  const anchored = /\/./.test(pattern.trim()) ? folded : `**/${folded}`;
  const glob = anchored.replace(/(?<=^|\/)\*\*(?=[^/*])/g, "**/*");
  // Names such as "HR (private)" and "[인사] 급여" are common, so brackets also stand for themselves.
  const readings = [glob, glob.replace(/[()[\]|+@!^$"]/g, "\\$&"), glob.replace(/[()[\]{}|+@!^$"]/g, "\\$&")];
  const matches = picomatch([...new Set(readings)], { dot: true, flags: "s", windows: false });
  return (name) => {
    const parts = fold(name).split("/");
    return parts.some((_, at) => matches(parts.slice(0, at + 1).join("/")));
  };
}

/** A person needs one of the groups of every pattern that covers a file. */
export function readableBy(readers: Readers | undefined, groups: readonly string[]): NameTest {
  const closed = Object.entries(readers ?? {})
    .filter(([, allowed]) => !allowed.some((group) => groups.includes(group)))
    .map(([pattern]) => coveredBy(pattern));
  return (name) => !closed.some((covers) => covers(name));
}

/** Who may read all of some files. A reply that draws on them says so, with `restrictedTo`. */
export function audiencesUnder(readers: Readers | undefined): (names: readonly string[]) => Audience {
  const rules = Object.entries(readers ?? {}).map(([pattern, groups]) => ({ covers: coveredBy(pattern), groups }));
  return (names) => narrowest(rules.filter(({ covers }) => names.some(covers)).map(({ groups }) => groups));
}

export function audienceOf(readers: Readers | undefined, names: readonly string[]): Audience {
  return audiencesUnder(readers)(names);
}

/** For a file on disk, which may be a link or lie behind one: both its name and its target must be readable. */
export async function isReadableIn(folder: string, name: string, isReadable: NameTest): Promise<boolean> {
  const top = await realpath(folder);
  const path = resolve(top, name);
  return isReadable(relative(top, path)) && isReadable(relative(top, await realpath(path).catch(() => path)));
}

/** What `check` says of each pattern, given the groups that can have members. A folder's name ends with a slash. */
export function probeReaders(
  readers: Readers | undefined,
  names: readonly string[],
  known: readonly string[] | null,
): Probe[] {
  return Object.entries(readers ?? {}).map(([pattern, groups]) => {
    const covered = names.filter(coveredBy(pattern));
    const count = covered.filter((name) => !name.endsWith("/")).length;
    const unknown = groups.filter((group) => known && !known.includes(group));
    const faults = [
      covered.length === 0 && "It matches no file, so it protects nothing. Patterns are relative to the folder.",
      unknown.length > 0 &&
        `No client is in ${unknown.join(" or ")}. Add it to a client's \`groups\` or, if \`identify\` gives it, to the team's.`,
    ].filter(Boolean);
    const detail = faults.join(" ") || `${count} ${count === 1 ? "file" : "files"}, for ${groups.join(" or ")}`;
    return { subject: `readers ${pattern}`, ok: faults.length === 0, detail };
  });
}
