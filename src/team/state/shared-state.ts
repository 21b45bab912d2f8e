/**
 * Divides a `.a2a-team` that several team files shared before each had a folder of its own. Every step may be
 * repeated, and the folder gets its owner last, so the next command finishes what a crash has cut off.
 */

import { cpSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { keyPath, storedKeysOf } from "../../access/keys.ts";
import {
  furtherStateDir,
  hasUnownedState,
  matchStates,
  type StateOwner,
  stateRootOf,
  USUAL_TEAM_FILE,
  upRecordPath,
} from "../../config/state-folder.ts";
import type { TeamOutline } from "../../config/team-outlines.ts";
import { TeamError } from "../../core/errors.ts";
import { Presence } from "../../runtime/presence.ts";
import { Database } from "../../store/sqlite/database.ts";
import { copyStoreFile } from "../../store/sqlite/split-store.ts";
import { SqliteStore } from "../../store/sqlite/sqlite-store.ts";
import { agentsOf, attributeTasks, type StoredTask, type Traces, tasksIn } from "./run-attribution.ts";

type WriteOwner = (stateDir: string, owner: StateOwner) => void;
type Team = TeamOutline & { stateDir: string };

function namesIn(dir: string): string[] {
  return existsSync(dir) ? readdirSync(dir) : [];
}

function storePath(stateDir: string, agent: string): string {
  return join(stateDir, "agents", agent, "tasks.db");
}

async function withStore<T>(path: string, read: (store: SqliteStore) => Promise<T>): Promise<T> {
  const store = new SqliteStore(path);
  return read(store).finally(() => store.close());
}

function removeTasks(path: string, ids: readonly string[]): Promise<void> {
  return withStore(path, (store) => store.remove(ids).then(() => store.scrub()));
}

function move(from: string, to: string): void {
  if (!existsSync(from) || existsSync(to)) return;
  mkdirSync(dirname(to), { recursive: true, mode: 0o700 });
  renameSync(from, to);
}

async function requireStopped(root: string, agent: string): Promise<void> {
  const live = await withStore(storePath(root, agent), (store) => new Presence(store, 0).live());
  if (live.length === 1) return;
  throw new TeamError("already_up", `The teams of this folder share their state, and ${agent} is still using it.`, {
    hint: "Stop it, with `a2a-team down -f FILE` if `up` runs it. The next command gives each team its own state.",
  });
}

/**
 * The order in which teams get what cannot be attributed. A team whose file is newer than all the state cannot have
 * written it. Then comes the usual file, and then the team that is being used.
 */
function byClaim(teams: readonly TeamOutline[], root: string, stores: readonly string[]): TeamOutline[] {
  const lastWrite = Math.max(...stores.map((agent) => statSync(storePath(root, agent)).mtimeMs));
  const older = teams.filter(({ file }) => statSync(join(dirname(root), file)).birthtimeMs <= lastWrite);
  // An editor may save a file as a new one, beside an old copy of the same team.
  const rank = ({ file, name }: TeamOutline): number =>
    (older.some((team) => team.name === name) ? 0 : 2) + (file === USUAL_TEAM_FILE ? 0 : 1);
  return teams.toSorted((a, b) => rank(a) - rank(b));
}

/** The first team keeps the private key. The others make new ones, and can still verify what the old one signed. */
function divideKeys(root: string, agent: string, [keeper, ...others]: readonly Team[]): void {
  const files = [`${agent}.pem`, join("retired", agent)];
  if (!keeper || !existsSync(keyPath(root, `${agent}.pem`))) return;
  const oldestFirst = storedKeysOf({ stateDir: root, variables: {} }, agent).reverse();
  for (const { stateDir } of others) {
    const retired = keyPath(stateDir, join("retired", agent));
    mkdirSync(retired, { recursive: true, mode: 0o700 });
    for (const [index, key] of oldestFirst.entries()) writeFileSync(join(retired, `0${index}.pub`), key);
  }
  for (const file of files.reverse()) move(keyPath(root, file), keyPath(keeper.stateDir, file));
}

/** The first team keeps the agent's folder. Each other gets a copy that has only its own tasks, and no log. */
async function divideAgent(
  root: string,
  agent: string,
  [keeper, ...others]: readonly Team[],
  tasks: readonly StoredTask<Team>[],
): Promise<void> {
  const from = join(root, "agents", agent);
  for (const team of others) {
    const to = join(team.stateDir, "agents", agent);
    const strangers = tasks.filter((task) => task.team !== team).map(({ id }) => id);
    const hasTasks = strangers.length < tasks.length;
    if (!existsSync(to)) {
      const draft = join(team.stateDir, `.draft-${agent}`);
      rmSync(draft, { recursive: true, force: true });
      const unwanted = hasTasks ? /^(agent\.log|tasks\.db)/ : /^(agent\.log|tasks\.db|documents\.db)/;
      cpSync(from, draft, { recursive: true, filter: (path) => !unwanted.test(relative(from, path)) });
      if (hasTasks) {
        copyStoreFile(join(from, "tasks.db"), join(draft, "tasks.db"));
        await removeTasks(join(draft, "tasks.db"), strangers);
      }
      move(draft, to);
    }
    if (!hasTasks || !existsSync(storePath(team.stateDir, agent))) continue;
    // Only what has arrived there is removed here.
    const arrived = await withStore(storePath(team.stateDir, agent), (store) => tasksIn(store, agent));
    await removeTasks(
      storePath(root, agent),
      arrived.map(({ id }) => id),
    );
  }
  if (keeper) move(from, join(keeper.stateDir, "agents", agent));
}

async function divide(teamPath: string, writeOwner: WriteOwner): Promise<string[]> {
  const root = stateRootOf(teamPath);
  const { teams: outlines, dirs } = matchStates(teamPath);
  const agents = namesIn(join(root, "agents"));
  const stores = agents.filter((agent) => existsSync(storePath(root, agent)));
  const ordered = byClaim(outlines, root, stores);
  for (const agent of stores) await requireStopped(root, agent);

  const first = ordered.find((outline) => !dirs.has(outline));
  const teams = ordered.map((outline): Team => {
    const stateDir = dirs.get(outline) ?? (outline === first ? root : furtherStateDir(root, outline));
    if (!dirs.has(outline) && outline !== first) writeOwner(stateDir, outline);
    return { ...outline, stateDir };
  });
  teams.sort((a, b) => Number(b.stateDir === root) - Number(a.stateDir === root));
  const teamsWith = (agent: string): Team[] => teams.filter((team) => Object.hasOwn(agentsOf(team), agent));

  const found: Traces[][] = [];
  for (const agent of stores) found.push(await withStore(storePath(root, agent), (store) => tasksIn(store, agent)));
  const tasks = attributeTasks(found.flat(), teams);
  for (const agent of agents) {
    const own = tasks.filter((task) => task.agent === agent);
    await divideAgent(root, agent, teamsWith(agent), own);
  }
  for (const agent of new Set(teams.flatMap((team) => Object.keys(agentsOf(team))))) {
    divideKeys(root, agent, teamsWith(agent));
  }
  // A team on Postgres may still be up. Its record names no team, and `down` asks the process which it is.
  for (const { stateDir } of existsSync(upRecordPath(root)) ? teams : []) {
    if (stateDir !== root) cpSync(upRecordPath(root), upRecordPath(stateDir));
  }
  writeOwner(root, first ?? { file: "", name: undefined, birth: undefined });

  const places = teams.map(({ file, stateDir }) => `${file} in ${relative(dirname(root), stateDir)}`);
  const guesses = teams.flatMap((team) => {
    const count = tasks.filter((task) => task.team === team && task.isGuess).length;
    return count === 0 ? [] : [`Some earlier runs (${count}) fit more than one team, so they stay with ${team.file}.`];
  });
  return [`Each team of this folder now has its own state: ${places.join(", ")}.`, ...guesses];
}

/** Gives what the person should be told. */
export async function separateTeams(teamPath: string, writeOwner: WriteOwner): Promise<string[]> {
  const root = stateRootOf(teamPath);
  // SQLite's lock keeps a second command waiting, and ends with its process.
  const lock = new Database(join(root, "migration.lock"), []);
  try {
    lock.exec("PRAGMA busy_timeout = 600000; BEGIN IMMEDIATE");
    return hasUnownedState(root) ? await divide(teamPath, writeOwner) : [];
  } finally {
    lock.close();
  }
}
