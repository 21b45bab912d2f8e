import { accessSync, constants, lstatSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { errorInfo, messageOf, TeamError } from "../core/errors.ts";
import { fromParts } from "../core/task/parts.ts";
import type { RemoteTask } from "../core/task/remote-task.ts";
import { type RunResult, resultOf } from "../core/task/result.ts";
import { recordFiles } from "../core/task/verdict-record.ts";
import { layoutProblem, relativeName } from "../sandbox/file-names.ts";
import { errorText, tell } from "./terminal.ts";

function unsafe(problem: string, run: string): TeamError {
  return new TeamError("file_name_unsafe", `${problem} Nothing was written.`, {
    hint: `\`a2a-team show ${run} --events\` has the content.`,
  });
}

function taken(path: string, run: string, remedy: string): TeamError {
  return new TeamError("file_exists", `${path} exists, so nothing was written.`, {
    hint: `Run \`a2a-team show ${run} --out DIR\` ${remedy}.`,
  });
}

function unwritable(dir: string, error: unknown, remedy: string): TeamError {
  return new TeamError("file_failed", `${dir} cannot be written to: ${messageOf(error)}.`, {
    hint: `${remedy} with a folder that you may write to, on a disk that has room.`,
  });
}

/** The place for a file inside `dir`. Its name comes from an agent, so no link on the way may lead outside. */
function placeOf(dir: string, name: string, force: boolean, run: string): string {
  const steps = relativeName(name)?.split("/") ?? [];
  let path = dir;
  for (const [index, step] of steps.entries()) {
    path = join(path, step);
    const found = lstatSync(path, { throwIfNoEntry: false });
    const isLast = index === steps.length - 1;
    if (found?.isSymbolicLink())
      throw unsafe(`${path} is a link, through which "${name}" could land outside ${dir}.`, run);
    if (found && found.isDirectory() === isLast) throw taken(path, run, "with another folder");
    if (found && isLast && !force) throw taken(path, run, "with another folder, or with --force");
  }
  return path;
}

/** Writes all of a run's files and their verdicts, or nothing. */
export function writeFiles(task: RemoteTask, dir: string, force = false): void {
  const own = (fromParts(task.parts).files ?? []).flatMap(({ name, bytes }) => (bytes ? [{ name, bytes }] : []));
  const files = [...own, ...recordFiles(resultOf(task))];
  if (files.length === 0) return tell(`The run has no files, so nothing was written to ${dir}.`);
  const problem = layoutProblem(files.map(({ name }) => name));
  if (problem) throw unsafe(problem, task.id);
  const written: string[] = [];
  try {
    if (statSync(dir, { throwIfNoEntry: false })?.isDirectory() === false) throw taken(dir, task.id, "with a folder");
    const placed = files.map(({ name, bytes }) => ({ path: placeOf(dir, name, force, task.id), bytes }));
    // Writing into a file would also change the hard links to it.
    if (force) for (const { path } of placed) rmSync(path, { force: true });
    for (const { path, bytes } of placed) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, "", { flag: "wx" });
      written.push(path);
      writeFileSync(path, bytes);
    }
  } catch (error) {
    for (const path of written) rmSync(path, { force: true });
    throw error instanceof TeamError ? error : unwritable(dir, error, `Run \`a2a-team show ${task.id} --out DIR\``);
  }
  for (const path of written) tell(`wrote ${path}`);
}

/** Writes a run's files, and gives its result. If they cannot be written, that is a failure, which lists none. */
export function writtenResult(task: RemoteTask, dir: string, force = false): { result: RunResult; written: boolean } {
  const result = resultOf(task);
  try {
    writeFiles(task, dir, force);
    return { result, written: true };
  } catch (error) {
    if (!(error instanceof TeamError)) throw error;
    tell(errorText(errorInfo(error), process.stderr));
    return { result: { ...result, state: "failed", files: [], error: errorInfo(error) }, written: false };
  }
}

/** Fails before any work is paid for, unless `dir` can be written to and has nothing of these names. */
export function requireUnused(dir: string, names: readonly string[]): void {
  let present: Set<string>;
  try {
    mkdirSync(dir, { recursive: true });
    accessSync(dir, constants.W_OK);
    present = new Set(readdirSync(dir));
  } catch (error) {
    throw unwritable(dir, error, "Nothing was sent. Try again");
  }
  const used = names.find((name) => present.has(name));
  if (used === undefined) return;
  throw new TeamError("file_exists", `${join(dir, used)} exists, so nothing was sent.`, {
    hint: "Give --out a new folder, or pass --force to write over the earlier files.",
  });
}
