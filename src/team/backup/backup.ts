import { constants, existsSync, statSync } from "node:fs";
import { cp, mkdir, rename } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { stateRootOf } from "../../config/state-folder.ts";
import type { TeamFile } from "../../config/team-file.ts";
import { hasCode, messageOf, TeamError } from "../../core/errors.ts";
import { Database } from "../../store/sqlite/database.ts";
import { takeMoment } from "../../store/sqlite/moment.ts";
import { type Manifest, writeArchive } from "./archive.ts";
import { agentFolders, folderFiles, isTaskStore, isWithin, stateFiles } from "./contents.ts";
import { withScratchFolder } from "./scratch-folder.ts";

function refuse(message: string, hint: string): never {
  throw new TeamError("usage", message, { hint });
}

function requirePlace(team: TeamFile, path: string, force: boolean): void {
  const found = statSync(path, { throwIfNoEntry: false });
  if (found && !found.isFile()) refuse(`${path} is not a file.`, "Name the archive itself, such as team.tar.gz.");
  if (found && !force) refuse(`${path} exists.`, "Give another name, or pass --force to replace it.");
  if (!existsSync(dirname(path))) refuse(`There is no folder ${dirname(path)}.`, "Create it first.");
  if (isWithin(stateRootOf(team.path), dirname(path)))
    refuse("A backup cannot be kept in the state folder that it saves.", "Write it elsewhere.");
  const served = agentFolders(team).find((folder) => isWithin(folder, dirname(path)));
  if (served)
    refuse(
      `An agent hands out the files of ${served}.`,
      "A backup holds the team's keys and runs. Write it elsewhere.",
    );
}

/** Copies files that may be removed at any time, and gives the names in the archive of those that were not. */
async function copyFiles(from: string, names: readonly string[], stage: string, part: string): Promise<string[]> {
  const options = { dereference: true, preserveTimestamps: true, mode: constants.COPYFILE_FICLONE };
  const copied: string[] = [];
  for (const name of names) {
    try {
      await cp(join(from, name), join(stage, part, name), options);
      copied.push(`${part}/${name}`);
    } catch (error) {
      if (!hasCode(error, "ENOENT")) throw error;
    }
  }
  return copied;
}

/** No running process works on the copy, so its tasks need not wait for their leases to run out. */
function dropHolders(path: string): void {
  const db = new Database(path, "as it is");
  try {
    db.exec("DELETE FROM holders");
  } catch (error) {
    // A store that is just being made has no tables yet.
    if (!messageOf(error).includes("no such table")) throw error;
  } finally {
    db.close();
  }
}

/** Other files are copied after the moment, so that none is missing which a database refers to. */
async function copyState({ stateDir, agents }: TeamFile, stage: string): Promise<{ at: Date; names: string[] }> {
  const { at, snapshots } = await takeMoment(() => stateFiles(stateDir, agents).map((name) => join(stateDir, name)));
  try {
    const all = stateFiles(stateDir, agents);
    const plain = all.filter((name) => !snapshots.has(join(stateDir, name)));
    const names = await copyFiles(stateDir, plain, stage, "state");
    for (const name of all) {
      const snapshot = snapshots.get(join(stateDir, name));
      if (!snapshot) continue;
      const copy = join(stage, "state", name);
      await mkdir(dirname(copy), { recursive: true });
      await snapshot.copyTo(copy);
      if (isTaskStore(name)) dropHolders(copy);
      names.push(`state/${name}`);
    }
    return { at, names };
  } finally {
    for (const snapshot of snapshots.values()) snapshot.close();
  }
}

/** Writes one moment of a team, running or not, to `path`. The file appears only once it is whole. */
export async function backUp(team: TeamFile, path: string, force = false): Promise<Manifest & { warnings: string[] }> {
  requirePlace(team, path, force);
  const { name, store } = team.settings;
  if (!store && stateFiles(team.stateDir).length === 0)
    refuse(
      `${name} has no state in ${team.stateDir}.`,
      "Run this on the machine, and with the team file, that the team runs from.",
    );
  return withScratchFolder(join(dirname(path), `.${basename(path)}.partial-`), async (stage) => {
    const state = await copyState(team, stage);
    const folders = await folderFiles(team);
    const names = [...state.names, ...(await copyFiles(team.dir, folders.names, stage, "folders"))];
    const draft = join(stage, "archive");
    const facts = { team: name, takenAt: state.at.toISOString(), store: store ? "postgres" : "sqlite" } as const;
    const manifest = await writeArchive(draft, stage, names, facts);
    await rename(draft, path);
    return { ...manifest, warnings: folders.warnings };
  });
}
