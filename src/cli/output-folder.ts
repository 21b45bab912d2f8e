import { lstatSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { TeamError } from "../core/errors.ts";
import { fromParts } from "../core/parts.ts";
import type { RemoteTask } from "../core/remote-task.ts";
import { tell } from "./terminal.ts";

/** The place for a file inside `dir`. Its name comes from an agent, so neither it nor a link may lead outside. */
function placeOf(dir: string, name: string, force: boolean, run: string): string {
  const steps = name.split(/[\\/]/).filter((step) => step !== "" && step !== ".");
  const linked = steps.some((_, index) =>
    lstatSync(join(dir, ...steps.slice(0, index + 1)), { throwIfNoEntry: false })?.isSymbolicLink(),
  );
  if (steps.length === 0 || steps.includes("..") || isAbsolute(name) || /^[a-z]:/i.test(name) || linked) {
    throw new TeamError("file_name_unsafe", `The file "${name}" would land outside ${dir}, so nothing was written.`, {
      hint: `\`a2a-team show ${run} --events\` has its content.`,
    });
  }
  const path = join(dir, ...steps);
  if (!force && lstatSync(path, { throwIfNoEntry: false })) {
    throw new TeamError("file_exists", `${path} exists, so nothing was written.`, {
      hint: `Run \`a2a-team show ${run} --out DIR\` with another folder, or with --force.`,
    });
  }
  return path;
}

/** Writes all of a run's files, or none. */
export function writeFiles(task: RemoteTask, dir: string, force = false): void {
  const files = (fromParts(task.parts).files ?? []).flatMap(({ name, bytes }) =>
    bytes ? [{ path: placeOf(dir, name, force, task.id), bytes }] : [],
  );
  for (const { path, bytes } of files) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, bytes);
    tell(`wrote ${path}`);
  }
}
