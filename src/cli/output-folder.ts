import { lstatSync, mkdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { TeamError } from "../core/errors.ts";
import { fromParts } from "../core/parts.ts";
import type { RemoteTask } from "../core/remote-task.ts";
import { RECORD_FILE, recordText } from "../review/record.ts";
import { layoutProblem, relativeName } from "../sandbox/file-names.ts";
import { tell } from "./terminal.ts";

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
  const content = fromParts(task.parts);
  const { verdicts = [] } = task.data;
  const files = (content.files ?? []).flatMap(({ name, bytes }) => (bytes ? [{ name, bytes }] : []));
  if (verdicts.length > 0) {
    files.push({
      name: RECORD_FILE,
      bytes: Buffer.from(recordText(task.id, { ...content, text: task.text }, verdicts)),
    });
  }
  if (files.length === 0) return tell(`The run has no files, so nothing was written to ${dir}.`);
  if (statSync(dir, { throwIfNoEntry: false })?.isDirectory() === false) throw taken(dir, task.id, "with a folder");
  const problem = layoutProblem(files.map(({ name }) => name));
  if (problem) throw unsafe(problem, task.id);
  const placed = files.map(({ name, bytes }) => ({ path: placeOf(dir, name, force, task.id), bytes }));
  for (const { path, bytes } of placed) {
    mkdirSync(dirname(path), { recursive: true });
    // Writing into a file would also change the hard links to it.
    rmSync(path, { force: true });
    writeFileSync(path, bytes, { flag: "wx" });
    tell(`wrote ${path}`);
  }
}
