import { createPrivateKey, createPublicKey, generateKeyPairSync, hkdfSync, type KeyObject } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { STATE_FOLDER } from "../config/state-folder.ts";
import type { TeamFile } from "../config/team-file.ts";
import { TeamError } from "../core/errors.ts";
import { sha256 } from "../core/ids.ts";
import { createPrivateFile, ifWritable, replacePrivateFile } from "./private-file.ts";
import { readKeyFile } from "./tls.ts";

/** Names the credential of the commands and the console, which opens /operator/. No agent's name starts with "_". */
export const OPERATOR = "_operator";

/** Names the same credential when it is signed with the agent's own key, which is all that an exported slice has. */
export const KEEPER = "_keeper";

/** Where a team's keys come from: its state folder, or a secret among its variables. */
export type KeyHome = Pick<TeamFile, "stateDir" | "variables" | "sharesSecret">;

const MIN_SECRET_CHARS = 32;
/** In PKCS #8, an Ed25519 private key is this header and then its 32-byte seed. */
const PKCS8_HEADER = Buffer.from("302e020100300506032b657004220420", "hex");

/** `NAME.pem` is a private key. `NAME.pub` is the public key of an agent that runs from another folder. */
export function keyPath(stateDir: string, file: string): string {
  return join(stateDir, "keys", file);
}

function privatePem(key: KeyObject): string {
  return key.export({ type: "pkcs8", format: "pem" }).toString();
}

function derivedKey(secret: string, name: string): string {
  if (secret.length < MIN_SECRET_CHARS) {
    throw new TeamError("usage", `A2A_TEAM_SECRET is shorter than ${MIN_SECRET_CHARS} characters.`, {
      hint: "Make one with: openssl rand -hex 32",
    });
  }
  const seed = Buffer.from(hkdfSync("sha256", secret, "a2a-team key", name, 32));
  return privatePem(createPrivateKey({ key: Buffer.concat([PKCS8_HEADER, seed]), format: "der", type: "pkcs8" }));
}

export function newKey(): string {
  return privatePem(generateKeyPairSync("ed25519").privateKey);
}

/** An Ed25519 private key as PEM, made on first use and readable by its owner only. */
export function privateKeyOf({ stateDir, variables, sharesSecret }: KeyHome, name: string): string {
  // A token names its team, so only teams of one name need different keys. The folder's first team keeps the usual ones.
  const scope = sharesSecret && basename(stateDir) !== STATE_FOLDER ? `${basename(stateDir)}/` : "";
  if (variables.A2A_TEAM_SECRET) return derivedKey(variables.A2A_TEAM_SECRET, scope + name);
  const path = keyPath(stateDir, `${name}.pem`);
  if (!existsSync(path)) createPrivateFile(path, newKey());
  return readFileSync(path, "utf8");
}

export function publicHalf(privateKey: string): string {
  return createPublicKey(privateKey).export({ type: "spki", format: "pem" }).toString();
}

/** Whether the private key is in another folder, and only its public half is here. */
export function isExported({ stateDir }: KeyHome, name: string): boolean {
  return existsSync(keyPath(stateDir, `${name}.pub`));
}

export function publicKeyOf(home: KeyHome, name: string): string {
  if (isExported(home, name)) return readFileSync(keyPath(home.stateDir, `${name}.pub`), "utf8");
  return publicHalf(privateKeyOf(home, name));
}

/** Whether the key is there already, so that reading it makes none. */
export function hasKey(home: KeyHome, name: string): boolean {
  return (
    !!home.variables.A2A_TEAM_SECRET || isExported(home, name) || existsSync(keyPath(home.stateDir, `${name}.pem`))
  );
}

function keysIn(dir: string): string[] {
  const files = existsSync(dir) ? readdirSync(dir).filter((file) => file.endsWith(".pub")) : [];
  return files
    .sort()
    .reverse()
    .map((file) => readFileSync(join(dir, file), "utf8"));
}

function namedKey(team: TeamFile, name: string, path: string): string {
  const text = readKeyFile(team.dir, path);
  try {
    return publicHalf(text);
  } catch {
    throw new TeamError("team_file_invalid", `${path}, in agents.${name}.retired_keys, is not a key.`, {
      hint: `Save what \`a2a-team keys show ${name}\` printed, as UTF-8.`,
    });
  }
}

/** The public keys that the state folder has from before, or from another A2A_TEAM_SECRET. Reading them makes none. */
export function earlierKeysOf(home: KeyHome, name: string): string[] {
  // A key file stays behind when A2A_TEAM_SECRET takes its place.
  const file = keyPath(home.stateDir, `${name}.pem`);
  return [
    ...(existsSync(file) ? [publicHalf(readFileSync(file, "utf8"))] : []),
    ...keysIn(keyPath(home.stateDir, join("retired", name))),
    ...keysIn(keyPath(home.stateDir, join("derived", name))),
  ];
}

/** The current public key and then the earlier ones, which prove only what was signed before. */
export function storedKeysOf(home: KeyHome, name: string): string[] {
  return [...new Set([publicKeyOf(home, name), ...earlierKeysOf(home, name)])];
}

/** Those, and the ones that the team file names. */
export function publicKeysOf(team: TeamFile, name: string): string[] {
  const named = team.agents.get(name)?.retired_keys ?? [];
  return [...storedKeysOf(team, name), ...named.map((path) => namedKey(team, name, path))];
}

/** Nothing runs when A2A_TEAM_SECRET changes, so the public half of a derived key is put by while it is in use. */
export function rememberKey(home: KeyHome, name: string): void {
  if (!home.variables.A2A_TEAM_SECRET) return;
  const key = publicKeyOf(home, name);
  const path = keyPath(home.stateDir, join("derived", name, `${sha256(key).slice(0, 16)}.pub`));
  if (!existsSync(path)) ifWritable(() => createPrivateFile(path, key));
}

export function rotateKey(home: KeyHome, name: string): void {
  if (home.variables.A2A_TEAM_SECRET) {
    throw new TeamError("usage", "The keys are derived from A2A_TEAM_SECRET.", {
      hint: "Change that variable, which replaces them all. Where the state folder does not last, first save each reviewer's `keys show` and name it in `retired_keys`.",
    });
  }
  createPrivateFile(keyPath(home.stateDir, join("retired", name, `${Date.now()}.pub`)), publicKeyOf(home, name));
  replacePrivateFile(keyPath(home.stateDir, `${name}.pem`), newKey());
}
