import { constants, copyFileSync, createReadStream, existsSync, linkSync, mkdirSync, rmSync, statSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { buffer } from "node:stream/consumers";
import { stateRootOf } from "../../config/state-folder.ts";
import type { TeamFile } from "../../config/team-file.ts";
import { TeamError } from "../../core/errors.ts";
import { MIGRATIONS } from "../../store/sqlite/migrations.ts";
import { claimState } from "../state/claim-state.ts";
import { type Manifest, readArchive, tooNew } from "./archive.ts";
import { agentFolders, isTaskStore, stateFiles } from "./contents.ts";
import { withScratchFolder } from "./scratch-folder.ts";

function requireNoState({ stateDir, settings }: TeamFile): void {
  if (stateFiles(stateDir).length === 0) return;
  throw new TeamError("state_exists", `${settings.name} already has state, in ${stateDir}.`, {
    hint: "Restore beside a copy of the team file in another folder. Or stop the team, and move that state away first.",
  });
}

function namesIn({ files }: Manifest, part: string): string[] {
  return Object.keys(files).flatMap((name) => (name.startsWith(`${part}/`) ? name.slice(part.length + 1) : []));
}

/** Two builds of one version may differ in their stores. A database's header has its `user_version` at byte 60. */
async function isNewerStore(path: string): Promise<boolean> {
  return (await buffer(createReadStream(path, { start: 60, end: 63 }))).readUInt32BE() > MIGRATIONS.length;
}

/** Puts all of the files in place, or none. It replaces no file. */
function place(moves: readonly (readonly [from: string, to: string])[]): void {
  const placed: string[] = [];
  try {
    for (const [from, to] of moves) {
      mkdirSync(dirname(to), { recursive: true, mode: 0o700 });
      try {
        linkSync(from, to);
      } catch {
        // The place may be on another disk.
        copyFileSync(from, to, constants.COPYFILE_EXCL);
      }
      placed.push(to);
    }
  } catch (error) {
    for (const path of placed) rmSync(path);
    throw error;
  }
}

/** Gives a team that has no state that of an archive. Its agents' folders get back the files that they lack. */
export async function restoreFrom(team: TeamFile, path: string): Promise<Manifest & { warnings: string[] }> {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) {
    throw new TeamError("usage", `There is no file ${path}.`, { hint: "Name one that `a2a-team backup` wrote." });
  }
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
    place([
      ...wanted.map((name) => [join(stage, "folders", name), join(team.dir, name)] as const),
      ...namesIn(manifest, "state").map((name) => [join(stage, "state", name), join(claimed.stateDir, name)] as const),
    ]);
    if (manifest.team !== team.settings.name)
      warnings.push(`The backup is of ${manifest.team}, and this team is ${team.settings.name}.`);
    if (missing.length > wanted.length)
      warnings.push(
        `Documents that belong in no agent's \`folder\` here are left in the archive: ${missing.length - wanted.length}.`,
      );
    return { ...manifest, warnings };
  });
}
