/** Sorts a change's files by kind. It reads the base's settings alone, so a change has no say in how it is sorted. */

import { posix } from "node:path";
import picomatch from "picomatch";
import * as z from "zod";
import { stableJson } from "../../core/json.ts";
import { fields } from "../../repository/git.ts";
import type { Repository } from "../../repository/repository.ts";
import type { WorkingCopy } from "../../repository/working-copy.ts";
import { type FileKind, kindOf, SCRIPT_SETTINGS } from "./file-kinds.ts";
import { loadedByCommand, loadedBySettings, stemOf } from "./loaded-files.ts";

export type SortedFiles = Record<FileKind, string[]>;

export interface Sorting {
  /** The reviewer's commands. */
  commands: readonly string[];
  /** Its `test_files`. */
  testFiles: string[] | undefined;
}

const MANIFEST = /(^|\/)package\.json$/;
const PYTHON_SETTINGS = /(^|\/)(conftest\.py|pyproject\.toml|setup\.cfg|(pytest|tox)\.(ini|toml))$/;

const manifest = z.looseObject({ scripts: z.record(z.string(), z.string()).catch({}) });

function manifestIn(text: string): z.infer<typeof manifest> {
  try {
    return manifest.parse(JSON.parse(text));
  } catch {
    return { scripts: {} };
  }
}

function dependenciesIn(text: string): string {
  const entries = Object.entries(manifestIn(text));
  return stableJson(Object.fromEntries(entries.filter(([key]) => /ependencies$|^(overrides|resolutions)$/.test(key))));
}

function loadedBy(path: string, text: string, commands: readonly string[]): string[] {
  if (!MANIFEST.test(path)) return loadedBySettings(path, text);
  const { scripts, jest, mocha } = manifestIn(text);
  const words = commands.flatMap((command) => command.split(/\s+/));
  const used = Object.entries(scripts).filter(([name]) => /^(pre|post)?test/.test(name) || words.includes(name));
  return [
    ...used.flatMap(([, script]) => loadedByCommand(posix.dirname(path), script)),
    ...loadedBySettings(path, JSON.stringify({ jest, mocha }, undefined, 1)),
  ];
}

export async function filesAt({ git }: Repository, commit: string): Promise<string[]> {
  return fields(await git(["ls-tree", "-r", "-z", "--name-only", commit]));
}

/** `copy` has the change applied. */
export async function sortFiles(repository: Repository, copy: WorkingCopy, sorting: Sorting): Promise<SortedFiles> {
  const { git, prefix } = repository;
  const changes = await copy.changes();
  const atBase = async (path: string): Promise<string> =>
    (await git(["cat-file", "blob", `${copy.base}:${path}`], { accept: [128] })).toString();

  // Settings lie above the files that they load, but for those in the folder where commands run.
  const paths = [prefix, ...changes.map(({ path }) => path)];
  const folders = new Set(paths.flatMap((path) => path.split("/").map((_, at, steps) => steps.slice(0, at).join("/"))));
  const loaded = new Set(sorting.commands.flatMap((command) => loadedByCommand(prefix, command)));
  const all = await filesAt(repository, copy.base);
  for (const path of all) {
    const isSettings = [MANIFEST, PYTHON_SETTINGS, SCRIPT_SETTINGS].some((pattern) => pattern.test(path));
    if (!isSettings || !folders.has(path.replace(/\/?[^/]*$/, ""))) continue;
    for (const stem of loadedBy(path, await atBase(path), sorting.commands)) loaded.add(stem);
  }
  // A set's loop also visits what is added to it, so a script that starts another is followed.
  const scripts = new Set(all.filter((path) => /(^|\/)[^./]+$|\.(ba)?sh$/.test(path)));
  if (loaded.has(`${prefix}make`)) loaded.add(`${prefix}Makefile`);
  for (const path of loaded) {
    if (scripts.has(path)) for (const stem of loadedByCommand(prefix, await atBase(path))) loaded.add(stem);
  }

  const matches = sorting.testFiles && picomatch(sorting.testFiles, { dot: true });
  const layout = {
    isLoaded: (path: string) => loaded.has(stemOf(path)),
    isTest: matches && ((path: string) => matches(posix.relative(`/${prefix}`, `/${path}`))),
  };
  const sorted: SortedFiles = { code: [], tests: [], runner: [], dependencies: [] };
  for (const { path, status } of changes) {
    let kind = kindOf(path, status === "added", layout);
    if (kind === "runner" && MANIFEST.test(path)) {
      const changed = await copy.read(path).then(String, () => "");
      if (dependenciesIn(changed) !== dependenciesIn(await atBase(path))) kind = "dependencies";
    }
    sorted[kind].push(path);
  }
  return sorted;
}
