/** What a backup holds: all of the state folder but for what is named here, and the folders that people fill. */

import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { join, relative, resolve, sep } from "node:path";
import picomatch from "picomatch";
import { privateFilesOf } from "../../config/private-files.ts";
import type { TeamFile } from "../../config/team-file.ts";
import { isServed } from "../../config/topology.ts";
import { listFolder } from "../../documents/folder.ts";
import { roleOptions } from "../load.ts";

/** The folder's other teams, what belongs to this place or to a running `up`, and what is made again when needed. */
const LEFT_OUT = ["teams", "team.json", ".*", "up.*", "*.lock", "*.lock-*", "console-token", "models", "evals"];
/** In the folder of an agent that has a role. Your own code may keep anything under such a name. */
const ROLE_CACHES = ["tables", "base-results"];
/** A database's copy has what these hold. */
const JOURNAL = /-(wal|shm|journal)$/;

/** The files of the state, by their paths within its folder, with forward slashes. Links are followed. */
export function stateFiles(stateDir: string, agents: TeamFile["agents"] = new Map()): string[] {
  const caches = [...agents].flatMap(([name, { role }]) =>
    role ? ROLE_CACHES.map((dir) => `agents/${name}/${dir}`) : [],
  );
  const isLeftOut = picomatch([...LEFT_OUT, ...caches], { dot: true });
  function visit(dir: string): string[] {
    const names = readdirSync(join(stateDir, dir)).map((name) => dir + name);
    const present = new Set(names);
    return names.sort().flatMap((name) => {
      if (isLeftOut(name) || (JOURNAL.test(name) && present.has(name.replace(JOURNAL, "")))) return [];
      const found = statSync(join(stateDir, name), { throwIfNoEntry: false });
      return found?.isDirectory() ? visit(`${name}/`) : found?.isFile() ? [name] : [];
    });
  }
  return existsSync(stateDir) ? visit("") : [];
}

export function isTaskStore(name: string): boolean {
  return /^agents\/[^/]+\/tasks\.db$/.test(name);
}

export function isWithin(dir: string, path: string): boolean {
  const real = (place: string): string => join(existsSync(place) ? realpathSync.native(place) : place, sep);
  return real(path).startsWith(real(dir));
}

/** Each agent's `folder`. Uploads and saved files land there, and the agent hands out what it holds. */
export function agentFolders({ agents, dir }: TeamFile): string[] {
  const folders = [...agents.values()].filter(isServed).flatMap((agent) => {
    const { folder }: { folder?: unknown } = roleOptions(agent);
    return typeof folder === "string" ? resolve(dir, folder) : [];
  });
  return [...new Set(folders)];
}

/** The files of the folders that lie beside the team file, by their paths from there, and a word on all others. */
export async function folderFiles(team: TeamFile): Promise<{ names: string[]; warnings: string[] }> {
  const names = new Set<string>();
  const warnings: string[] = [];
  for (const path of agentFolders(team).filter(existsSync)) {
    const from = relative(team.dir, path).split(sep).filter(Boolean);
    if (from[0] === ".." || !isWithin(team.dir, path)) {
      warnings.push(`${path} is outside the team's folder, and is not in the backup.`);
      continue;
    }
    const { files, problems } = await listFolder({ path, privateFiles: privateFilesOf(team) });
    for (const { name } of files) names.add([...from, name].join("/"));
    warnings.push(...problems.map(({ message }) => `In ${path}, ${message}`));
  }
  return { names: [...names], warnings };
}
