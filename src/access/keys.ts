import {
  createPrivateKey,
  createPublicKey,
  generateKeyPairSync,
  hkdfSync,
  type KeyObject,
  randomUUID,
} from "node:crypto";
import { existsSync, linkSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { TeamFile } from "../config/team-file.ts";
import { hasCode, TeamError } from "../core/errors.ts";

/** Names the read-only credential for health and queue figures. No agent's name starts with an underscore. */
export const OPERATOR = "_operator";

/** Where a team's keys come from: its state folder, or a secret among its variables. */
export type KeyHome = Pick<TeamFile, "stateDir" | "variables">;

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

/** Writes a new key beside `path` and has `place` put it there, so that no reader sees half of one. */
function writeNewKey(path: string, place: (draft: string, path: string) => void): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const draft = join(dirname(path), `.${randomUUID()}`);
  writeFileSync(draft, privatePem(generateKeyPairSync("ed25519").privateKey), { mode: 0o600 });
  try {
    place(draft, path);
  } catch (error) {
    // Of two processes that start together, both get the winner's key.
    if (!hasCode(error, "EEXIST")) throw error;
  } finally {
    rmSync(draft, { force: true });
  }
}

/** An Ed25519 private key as PEM, made on first use and readable by its owner only. */
export function privateKeyOf({ stateDir, variables }: KeyHome, name: string): string {
  if (variables.A2A_TEAM_SECRET) return derivedKey(variables.A2A_TEAM_SECRET, name);
  const path = keyPath(stateDir, `${name}.pem`);
  if (!existsSync(path)) writeNewKey(path, linkSync);
  return readFileSync(path, "utf8");
}

function publicHalf(privateKey: string): string {
  return createPublicKey(privateKey).export({ type: "spki", format: "pem" }).toString();
}

export function publicKeyOf(home: KeyHome, name: string): string {
  const exported = keyPath(home.stateDir, `${name}.pub`);
  return existsSync(exported) ? readFileSync(exported, "utf8") : publicHalf(privateKeyOf(home, name));
}

/** The current public key and then the retired ones, which prove only what was signed before. */
export function publicKeysOf(home: KeyHome, name: string): string[] {
  const dir = keyPath(home.stateDir, join("retired", name));
  const retired = existsSync(dir) ? readdirSync(dir).sort().reverse() : [];
  return [publicKeyOf(home, name), ...retired.map((file) => readFileSync(join(dir, file), "utf8"))];
}

export function rotateKey(home: KeyHome, name: string): void {
  if (home.variables.A2A_TEAM_SECRET) {
    throw new TeamError("usage", "The keys are derived from A2A_TEAM_SECRET.", {
      hint: "Change that variable, which replaces them all.",
    });
  }
  const retired = keyPath(home.stateDir, join("retired", name, `${Date.now()}.pub`));
  const old = publicKeyOf(home, name);
  mkdirSync(dirname(retired), { recursive: true, mode: 0o700 });
  writeFileSync(retired, old);
  writeNewKey(keyPath(home.stateDir, `${name}.pem`), renameSync);
}
