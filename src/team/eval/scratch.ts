/** The copy of a team that an eval runs, so that nothing which the real one remembers or has saved is changed. */

import { randomBytes } from "node:crypto";
import { constants, cpSync, existsSync, lstatSync, mkdirSync, realpathSync } from "node:fs";
import { basename, join, relative, resolve, sep } from "node:path";
import type { ClientSettings } from "../../config/access-settings.ts";
import { privateFilesOf } from "../../config/private-files.ts";
import type { AgentSettings } from "../../config/schema.ts";
import { STATE_FOLDER } from "../../config/state-folder.ts";
import type { TeamFile } from "../../config/team-file.ts";
import { hasCode } from "../../core/errors.ts";
import type { ModelSettings, Tape } from "../../core/model/providers.ts";
import type { Path } from "../../core/schema/problem.ts";
import { gitIn } from "../../repository/git.ts";
import { findSource } from "../../repository/source.ts";
import { cacheDirOf } from "../agent/agent-context.ts";
import { newEvalFolder } from "./history.ts";

type Settings = AgentSettings & { folder?: string; drive?: unknown; repo?: string; embeddings?: ModelSettings };

const AMPLE_RATE = { count: 100_000, per: 60_000 };
const LOCAL = ["-c", "protocol.file.allow=always"];

/** Whether the copy uses this setting, so that a variable in it must be set. */
export function isNeededByEval(path: Path, tape: Tape | undefined): boolean {
  const key = String(path[0] === "agents" ? path[2] : path[0]);
  const unused = ["clients", "store", "queue", "triggers", "notify", "drive"];
  return !unused.includes(key) && !(tape?.mode === "replay" && ["model", "embeddings"].includes(key));
}

export function taped(models: ModelSettings[], tape: Tape | undefined, name: string): ModelSettings[] {
  return models.map((model) => ({ ...model, tape: tape && { ...tape, dir: join(tape.dir, name) } }));
}

function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder + sep);
}

/** Copies each folder that an agent saves to. Gives the path by which any agent is to reach a folder now. */
function copyFolders(team: TeamFile, agents: Settings[], into: string): (folder: string) => string {
  const real = (folder: string): string => {
    const path = resolve(team.dir, folder);
    return existsSync(path) ? realpathSync(path) : path;
  };
  const written = agents.flatMap(({ role, folder }) => (role === "files" && folder ? real(folder) : []));
  const tops = [...new Set(written)].filter(
    (path) => !written.some((other) => other !== path && isWithin(path, other)),
  );
  const isPrivate = privateFilesOf(team).matcher();
  const filter = (path: string): boolean => {
    const stats = lstatSync(path);
    if (stats.isDirectory()) return basename(path) !== STATE_FOLDER && path !== into;
    return stats.isSymbolicLink() || (stats.isFile() && !isPrivate(path, stats));
  };
  const copyOf = (top: string): string => join(into, `files-${tops.indexOf(top)}`, basename(top));
  const how = { recursive: true, preserveTimestamps: true, verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE };
  for (const top of tops) {
    mkdirSync(copyOf(top), { recursive: true });
    if (existsSync(top)) cpSync(top, copyOf(top), { ...how, filter });
  }
  return (folder) => {
    const top = tops.find((one) => isWithin(real(folder), one));
    return top ? join(copyOf(top), relative(top, real(folder))) : folder;
  };
}

/** A repository that cannot be opened is left for its agent to report. */
async function cloneOf(folder: string, into: string, clones: Map<string, string>): Promise<string> {
  const source = await findSource(folder).catch((error: unknown) => {
    if (!hasCode(error, "repo_invalid")) throw error;
  });
  if (!source) return folder;
  const clone = clones.get(source.root) ?? join(into, `repo-${clones.size}`, basename(source.root));
  if (!clones.has(source.root)) {
    await source.git([...LOCAL, "clone", "-q", "--", source.root, clone]);
    await gitIn(clone)([...LOCAL, "fetch", "-q", "--update-head-ok", "origin", "+refs/*:refs/*"]);
  }
  clones.set(source.root, clone);
  return join(clone, source.prefix);
}

interface ScratchOptions {
  /** An empty folder for the copies, which must lie outside the team's state, since no agent hands that out. */
  into: string;
  /** The agents that cases are sent to. */
  asked: readonly string[];
  tape: Tape | undefined;
}

export async function scratchTeam(team: TeamFile, { into, asked, tape }: ScratchOptions): Promise<TeamFile> {
  const moved = copyFolders(team, [...team.agents.values()], into);
  const clones = new Map<string, string>();
  const agents = new Map<string, AgentSettings>();
  const warnings = [...team.warnings];
  for (const [name, real] of team.agents) {
    const agent: Settings = { ...real, expose: real.expose || asked.includes(name), notify: undefined };
    if (tape && !agent.url) agent.model = taped(agent.model ?? team.settings.model ?? [], tape, name);
    if (agent.embeddings) [agent.embeddings] = taped([agent.embeddings], tape, name);
    if (agent.folder) agent.folder = moved(agent.folder);
    if (agent.repo) agent.repo = await cloneOf(resolve(team.dir, agent.repo), into, clones);
    if (agent.drive) {
      Object.assign(agent, { drive: undefined, folder: join(into, `drive-${name}`) });
      mkdirSync(join(into, `drive-${name}`));
      warnings.push(`In an eval ${name} has an empty folder in place of Google Drive.`);
    }
    agents.set(name, agent);
  }
  // Each client keeps its name and its groups, and needs neither its real token nor a sign-in.
  const standIns = Object.entries(team.settings.clients ?? {}).map(
    ([name, { groups, admin }]): [string, ClientSettings] => [
      name,
      { groups, admin, rate: AMPLE_RATE, token: [randomBytes(24).toString("hex")] },
    ],
  );
  const clients = team.settings.clients && Object.fromEntries(standIns);
  const unshared = { store: undefined, queue: undefined, notify: undefined, triggers: undefined, keep: {} };
  const settings = { ...team.settings, ...unshared, clients };
  return { ...team, agents, settings, warnings, stateDir: newEvalFolder(team), cacheDir: cacheDirOf(team) };
}
