import {
  copyFileSync,
  createReadStream,
  existsSync,
  linkSync,
  mkdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, sep } from "node:path";
import { buffer } from "node:stream/consumers";
import { RESTORING_FILE, stateRootOf } from "../../config/state-folder.ts";
import type { TeamFile } from "../../config/team-file.ts";
import { hasCode, TeamError } from "../../core/errors.ts";
import { MIGRATIONS } from "../../store/sqlite/migrations.ts";
import { claimState } from "../state/claim-state.ts";
import { type Manifest, readArchive, tooNew } from "./archive.ts";
import { agentFolders, isTaskStore, stateFiles } from "./contents.ts";
import { withScratchFolder } from "./scratch-folder.ts";

function requireNoState({ stateDir, settings }: TeamFile): void {
  if (stateFiles(stateDir).length === 0) return;
  throw new TeamError("state_exists", `${settings.name} already has state, in ${stateDir}.`, {
    hint: "Restore beside a copy of the team file in another folder, before any other command makes state there. Or stop the team, and move that state away first.",
  });
}

function namesIn({ files }: Manifest, part: string): string[] {
  return Object.keys(files).flatMap((name) => (name.startsWith(`${part}/`) ? name.slice(part.length + 1) : []));
}

/** Two builds of one version may differ in their stores. A database's header has its `user_version` at byte 60. */
async function isNewerStore(path: string): Promise<boolean> {
  const version = await buffer(createReadStream(path, { start: 60, end: 63 }));
  return version.length === 4 && version.readUInt32BE() > MIGRATIONS.length;
}

/** A file appears whole or not at all. */
function place(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true, mode: 0o700 });
  try {
    linkSync(from, to);
  } catch (error) {
    if (hasCode(error, "EEXIST")) throw error;
    // The place may be on another disk.
    copyFileSync(from, `${to}.partial`);
    renameSync(`${to}.partial`, to);
  }
}

/** No command uses a marked state folder, so all that it holds came from the restore that did not finish. */
function undoUnfinished(stateDir: string): void {
  const mark = join(stateDir, RESTORING_FILE);
  if (!existsSync(mark)) return;
  for (const name of stateFiles(stateDir)) rmSync(join(stateDir, name));
  rmSync(mark);
}

/** Many files cannot be put in place at once, so the folder is marked until the last is there. */
function placeState(stage: string, names: readonly string[], stateDir: string): void {
  const mark = join(stateDir, RESTORING_FILE);
  writeFileSync(mark, "", { flag: "wx", flush: true });
  try {
    for (const name of names) place(join(stage, name), join(stateDir, name));
    rmSync(mark);
  } finally {
    undoUnfinished(stateDir);
  }
}

/** Gives a team that has no state that of an archive. Its agents' folders get back the files that they lack. */
export async function restoreFrom(team: TeamFile, path: string): Promise<Manifest & { warnings: string[] }> {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) {
    throw new TeamError("usage", `There is no file ${path}.`, { hint: "Name one that `a2a-team backup` wrote." });
  }
  undoUnfinished(team.stateDir);
  requireNoState(team);
  // The state may be a volume of its own, beside a team file on a read-only disk.
  const root = stateRootOf(team.path);
  return withScratchFolder(join(existsSync(root) ? root : team.dir, ".restore.partial-"), async (stage) => {
    const manifest = await readArchive(path, stage);
    for (const name of namesIn(manifest, "state").filter(isTaskStore))
      if (await isNewerStore(join(stage, "state", name))) throw tooNew(path);
    const warnings: string[] = [];
    const claimed = await claimState(team, (text) => warnings.push(text));
    requireNoState(claimed);
    const folders = agentFolders(team).map((folder) => join(folder, sep));
    const missing = namesIn(manifest, "folders").filter((name) => !existsSync(join(team.dir, name)));
    const wanted = missing.filter((name) => folders.some((folder) => join(team.dir, name).startsWith(folder)));
    for (const name of wanted) place(join(stage, "folders", name), join(team.dir, name));
    placeState(join(stage, "state"), namesIn(manifest, "state"), claimed.stateDir);
    if (manifest.team !== team.settings.name)
      warnings.push(`The backup is of ${manifest.team}, and this team is ${team.settings.name}.`);
    if (missing.length > wanted.length)
      warnings.push(
        `Documents that belong in no agent's \`folder\` here are left in the archive: ${missing.length - wanted.length}.`,
      );
    return { ...manifest, warnings };
  });
}
