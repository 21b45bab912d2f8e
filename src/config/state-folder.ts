/**
 * Which folder holds a team's state. One team has `.a2a-team/` itself, and each further one `.a2a-team/teams/NAME/`.
 * Each such folder has a `team.json` that says whose it is.
 */

import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, parse, relative, resolve, sep } from "node:path";
import { hasCode, messageOf, TeamError } from "../core/errors.ts";
import { derivedId } from "../core/ids.ts";
import { outlineOf, outlinesBeside, type TeamOutline } from "./team-outlines.ts";

export const STATE_FOLDER = ".a2a-team";
export const OWNER_FILE = "team.json";
/** Stands in a state folder while `restore` fills it, and so stays in one that a killed `restore` left half full. */
export const RESTORING_FILE = ".restoring";
export const USUAL_TEAM_FILE = "team.yaml";

export type StateOwner = Pick<TeamOutline, "file" | "name" | "birth">;

/** How a team is recognised, surest first. The later ways follow it through a change of its file's name or its own. */
const MATCHES: readonly ((team: TeamOutline, owner: StateOwner) => boolean)[] = [
  (team, owner) => team.file === owner.file && (team.name ?? owner.name) === owner.name,
  (team, owner) => team.birth !== undefined && team.birth === owner.birth,
  (team, owner) => team.name !== undefined && team.name === owner.name,
  (team, owner) => team.file === owner.file,
];

export function stateRootOf(teamPath: string): string {
  return resolve(dirname(teamPath), STATE_FOLDER);
}

/** To an account that may not look into it, a team's state would seem empty or damaged. */
export function requireOwnState(teamPath: string): void {
  const root = stateRootOf(teamPath);
  try {
    accessSync(root, constants.R_OK | constants.X_OK);
  } catch (error) {
    const uid = hasCode(error, "EACCES") ? statSync(root).uid : undefined;
    if (uid === undefined || uid === process.getuid?.()) return;
    throw new TeamError(
      "state_not_yours",
      `This team's state, in ${root}, belongs to another account (user id ${uid}).`,
      {
        hint: "Run the command as that account, or call the running team with `a2a-team ask --to URL --token TOKEN`.",
      },
    );
  }
}

export function ownerOfState(stateDir: string): StateOwner | undefined {
  const path = join(stateDir, OWNER_FILE);
  try {
    return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : undefined;
  } catch (error) {
    throw new TeamError("store_unreadable", `${path} cannot be read: ${messageOf(error)}.`, {
      hint: 'It says whose state its folder holds. Check its permissions, or write it again as {"file": "team.yaml"}.',
    });
  }
}

/** Every state folder beside this team file that has an owner. */
function stateOwners(teamPath: string): Map<string, StateOwner> {
  const root = stateRootOf(teamPath);
  const teams = join(root, "teams");
  const dirs = [root, ...(existsSync(teams) ? readdirSync(teams).map((name) => join(teams, name)) : [])];
  return new Map(
    dirs.flatMap((dir) => {
      const owner = ownerOfState(dir);
      return owner ? [[dir, owner] as const] : [];
    }),
  );
}

/** The folder's teams, the given one first; the state folder of each that has one; and those of no team. */
export function matchStates(teamPath: string): {
  teams: [TeamOutline, ...TeamOutline[]];
  dirs: Map<TeamOutline, string>;
  unmatched: Map<string, StateOwner>;
} {
  const unmatched = stateOwners(teamPath);
  const teams = outlinesBeside(
    teamPath,
    [...unmatched.values()].map(({ file }) => file),
  );
  const dirs = new Map<TeamOutline, string>();
  for (const matches of MATCHES) {
    for (const [dir, owner] of unmatched) {
      const team = teams.find((found) => !dirs.has(found) && matches(found, owner));
      if (!team) continue;
      dirs.set(team, dir);
      unmatched.delete(dir);
    }
  }
  return { teams, dirs, unmatched };
}

/** State with no owner: an exported slice's, or that of a release in which a folder's teams shared it. */
export function hasUnownedState(root: string): boolean {
  return ["agents", "keys"].some((folder) => existsSync(join(root, folder))) && !ownerOfState(root);
}

export function furtherStateDir(
  root: string,
  { file }: Pick<TeamOutline, "file">,
  isOwned = (dir: string): boolean => !!ownerOfState(dir),
): string {
  const first = join(root, "teams", parse(file).name);
  let dir = first;
  for (let count = 2; isOwned(dir); count += 1) dir = `${first}-${count}`;
  return dir;
}

/** Where this team's state is, or will be. Writes nothing, and works when the team file is broken or gone. */
export function stateDirOf(teamPath: string): string {
  const own = outlineOf(teamPath);
  // Usually nothing has changed, and the folder's other files need not be read.
  for (const [dir, owner] of stateOwners(teamPath)) if (MATCHES[0]?.(own, owner)) return dir;
  const root = stateRootOf(teamPath);
  const { teams, dirs, unmatched } = matchStates(teamPath);
  // One look decides. At a second, a folder that another command has just claimed for this team would seem another's.
  const isOwned = (dir: string): boolean => unmatched.has(dir) || [...dirs.values()].includes(dir);
  const getsRoot = !isOwned(root) && (teams.length === 1 || own.file === USUAL_TEAM_FILE);
  return dirs.get(teams[0]) ?? (getsRoot || hasUnownedState(root) ? root : furtherStateDir(root, own, isOwned));
}

/** Makes a folder for state. The `.a2a-team` that it is in is closed to other accounts, and ignores itself in git. */
export function makeStateFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 });
  const steps = resolve(path).split(sep);
  const root = steps.slice(0, steps.lastIndexOf(STATE_FOLDER) + 1).join(sep);
  if (root === "") return;
  if (!existsSync(join(root, ".gitignore"))) writeFileSync(join(root, ".gitignore"), "*\n");
  // A mounted volume may be another account's, and then its mode is that account's choice.
  const { mode, uid } = statSync(root);
  if (mode & 0o077 && uid === process.getuid?.()) chmodSync(root, 0o700);
}

/** Names a state folder itself: it is the same through a link and after a move, and differs in a copy. */
export function instanceOf(stateDir: string): string {
  const found = existsSync(stateDir) ? statSync(stateDir, { bigint: true }) : undefined;
  return derivedId(found ? `${found.dev}:${found.ino}` : stateDir).slice(0, 12);
}

export function upRecordPath(stateDir: string): string {
  return join(stateDir, "up.json");
}

/** Empty if there is none. `up` removes its record as it stops, which may be at any moment. */
export function upRecordText(stateDir: string): string {
  try {
    return readFileSync(upRecordPath(stateDir), "utf8");
  } catch (error) {
    if (hasCode(error, "ENOENT")) return "";
    throw error;
  }
}

/** Whether this folder was copied from the state of that instance while it ran. */
export function isCopyOf(stateDir: string, instance: string): boolean {
  const isRecorded = existsSync(upRecordPath(stateDir));
  return instance !== instanceOf(stateDir) && isRecorded && upRecordText(stateDir).includes(`"${instance}"`);
}

/** An agent's log as a hint names it: from the team's folder, so that callers do not learn where that is. */
export function logPathOf({ dir, stateDir }: { dir: string; stateDir: string }, agent: string): string {
  const path = join(stateDir, "agents", agent, "agent.log");
  return path.startsWith(join(dir, sep)) ? relative(dir, path) : path;
}
