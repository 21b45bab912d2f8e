/** A team's own settings, keys and state, which no agent may hand out, wherever its `folder` points. */

import { existsSync, readdirSync, readFileSync, realpathSync, type Stats, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import type { FileStats, IsPrivate, PrivateFiles } from "../core/agent/context.ts";
import { TeamError } from "../core/errors.ts";
import { isObject } from "../core/json.ts";
import type { Slice } from "./slice.ts";
import { STATE_FOLDER } from "./state-folder.ts";
import { looksLikeTeamFile, MAX_TEAM_FILE_BYTES, outlinesBeside } from "./team-outlines.ts";
import { mapTexts, substitute, type Variables } from "./variables.ts";

type Places = Pick<Slice, "dir" | "stateDir" | "privateFiles">;

const ENV_FILE = /^\.env/i;
const NAMES_A_SECRET = /key(?!word)|secret|cred(?!it)|token|pass(?!port|age|enger)|service.?account|env.?file/i;
const PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY-----|"client_secret"\s*:\s*"GOCSPX-/;
/** The files whose content is looked at. A backup such as `team.yaml.bak` is one. */
const MAY_HOLD_SECRETS = /\.(ya?ml|pem|key|json)\b/i;

function statOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    // Most values that are tried here are no path at all.
    return undefined;
  }
}

/** The values that are given under a secret's name: as a setting, after a flag, or as `name=value` within a text. */
function secretValues(settings: unknown): string[] {
  const named: (string | undefined)[][] = [];
  let previous = "";
  mapTexts(settings, (text, path) => {
    const step = path.at(-1);
    named.push([typeof step === "string" ? step : /^-[\w-]+$/.exec(previous)?.[0], text]);
    for (const pair of text.split(/[?&\s]/)) named.push(/^([\w-]+)=(.+)/.exec(pair)?.slice(1) ?? []);
    previous = text;
    return text;
  });
  return named.flatMap(([name = "", value]) => (value && NAMES_A_SECRET.test(name) ? [value] : []));
}

/** The folder's team files and `.env` files, and the policies and secret files that any of them names. */
export function findPrivateFiles(teamPath: string, variables: Variables): string[] {
  const dir = dirname(teamPath);
  const teams = outlinesBeside(teamPath);
  const settings = teams.map(({ written }) => substitute(written, variables, () => {}));
  const names = [
    ...teams.map(({ file }) => file),
    ...readdirSync(dir).filter((name) => ENV_FILE.test(name)),
    ...settings.flatMap((team) => (isObject(team) && typeof team.policy === "string" ? team.policy : [])),
    ...secretValues([settings, variables]),
  ];
  return [...new Set(names.map((name) => resolve(dir, name)))].filter((path) => statOf(path)?.isFile());
}

/** Finds what no setting names: a team file or key that was added later, lies in a subfolder, or is a copy. */
function holdsSecrets(name: string, read: () => Uint8Array, size: number): boolean {
  if (!MAY_HOLD_SECRETS.test(name) || size > MAX_TEAM_FILE_BYTES) return false;
  const text = new TextDecoder().decode(read());
  return PRIVATE_KEY.test(text) || (/\.ya?ml\b/i.test(name) && looksLikeTeamFile(text));
}

/** A folder is listed before each question, so a file is read again only once it has changed. */
const looked = new Map<string, { stamp: string; found: boolean }>();

function fileHoldsSecrets(path: string, stats: FileStats): boolean {
  const name = basename(path);
  if (!stats.isFile() || !MAY_HOLD_SECRETS.test(name)) return false;
  const stamp = `${stats.ino}:${stats.size}:${stats.ctimeMs}`;
  const known = looked.get(path);
  if (known?.stamp === stamp) return known.found;
  const found = holdsSecrets(name, () => readFileSync(path), stats.size);
  looked.set(path, { stamp, found });
  return found;
}

/** The same for every spelling of a path, and every link to the file. */
function identityOf({ dev, ino, birthtimeMs }: FileStats): string {
  return `${dev}:${ino}:${birthtimeMs}`;
}

function matcher({ dir, stateDir, privateFiles }: Places): IsPrivate {
  const real = (path: string): string => (existsSync(path) ? realpathSync.native(path) : path);
  const identities = new Set(privateFiles.flatMap((path) => statOf(path) ?? []).map(identityOf));
  const home = real(dir);
  const states = [stateDir, join(dir, STATE_FOLDER)].map((path) => join(real(path), sep));
  return (path, stats) =>
    identities.has(identityOf(stats)) ||
    states.some((state) => join(path, sep).startsWith(state)) ||
    (path.includes(STATE_FOLDER) && relative(home, path).split(sep).includes(STATE_FOLDER)) ||
    ENV_FILE.test(basename(path)) ||
    fileHoldsSecrets(path, stats);
}

/** A file that would count as the team's own is not saved: it could never be read again, and might be run as a team. */
function refuse(name: string, bytes: Uint8Array): void {
  if (!holdsSecrets(name, () => bytes, bytes.length)) return;
  throw new TeamError("invalid_params", `${name} is a team file or a private key, and was not saved.`, {
    hint: "Keep such files out of folders that agents share.",
  });
}

export function privateFilesOf(places: Places): PrivateFiles {
  return { paths: places.privateFiles, matcher: () => matcher(places), refuse };
}
