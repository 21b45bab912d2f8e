import { existsSync, linkSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import {
  hasUnownedState,
  makeStateFolder,
  matchStates,
  OWNER_FILE,
  ownerOfState,
  RESTORING_FILE,
  type StateOwner,
  stateDirOf,
  stateRootOf,
} from "../../config/state-folder.ts";
import type { TeamFile } from "../../config/team-file.ts";
import { outlineOf } from "../../config/team-outlines.ts";
import { hasCode, TeamError } from "../../core/errors.ts";
import { newId } from "../../core/ids.ts";

/** `place` puts a finished draft there, so that no reader sees half of one. */
function writeOwner(stateDir: string, { file, name, birth }: StateOwner, place = linkSync): void {
  makeStateFolder(stateDir);
  const draft = join(stateDir, `.${newId()}`);
  try {
    writeFileSync(draft, `${JSON.stringify({ file, name, birth })}\n`, { flush: true });
    place(draft, join(stateDir, OWNER_FILE));
  } finally {
    rmSync(draft, { force: true });
  }
}

/** A team that has changed both its names cannot be told from a new one, which must not get another's runs. */
function leftBehind({ path, dir }: TeamFile, stateDir: string): string[] {
  return [...matchStates(path).unmatched].map(
    ([found, { file }]) =>
      `This team starts with no history. ${relative(dir, found)} holds that of ${file}, which is gone. If they are ` +
      `one team, remove ${relative(dir, stateDir)}, and run one command with the file named ${file} again.`,
  );
}

function requireWhole(stateDir: string): void {
  if (!existsSync(join(stateDir, RESTORING_FILE))) return;
  throw new TeamError("backup_failed", `A restore into ${stateDir} has not finished, so the state is incomplete.`, {
    hint: "Run `a2a-team restore` again.",
  });
}

/** Makes the team's state folder and marks it as the team's. Comes before anything that writes state. */
export async function claimState(team: TeamFile, warn: (text: string) => void): Promise<TeamFile> {
  requireWhole(team.stateDir);
  try {
    if (hasUnownedState(stateRootOf(team.path)) && matchStates(team.path).teams.length > 1) {
      const { separateTeams } = await import("./shared-state.ts");
      for (const note of await separateTeams(team.path, writeOwner)) warn(note);
    }
    const own = outlineOf(team.path);
    const stateDir = stateDirOf(team.path);
    const owner = ownerOfState(stateDir);
    if (!owner) {
      writeOwner(stateDir, own);
      for (const note of leftBehind(team, stateDir)) warn(note);
    } else if (owner.file !== own.file || owner.name !== own.name || owner.birth !== own.birth) {
      writeOwner(stateDir, own, renameSync);
      if (team.settings.store && owner.name && owner.name !== own.name) {
        warn(
          `Postgres keeps runs under a team's name. Those of ${owner.name} are back once the team has that name again.`,
        );
      }
    } else makeStateFolder(stateDir);
    return { ...team, stateDir };
  } catch (error) {
    // Another command has claimed the folder meanwhile, for this team or for another.
    if (hasCode(error, "EEXIST") && (error as NodeJS.ErrnoException).syscall === "link") return claimState(team, warn);
    // A team on Postgres needs no disk, and any other is told by its store that it has none.
    if (hasCode(error, "EROFS", "EACCES") && !hasUnownedState(stateRootOf(team.path))) return team;
    if (hasCode(error, "EROFS", "EACCES") && matchStates(team.path).teams.length === 1) return team;
    throw error;
  }
}
