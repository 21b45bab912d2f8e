import { createPublicKey, generateKeyPairSync, randomUUID } from "node:crypto";
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { hasCode } from "../core/errors.ts";

/** Names the read-only credential for health and queue figures. No agent's name starts with an underscore. */
export const OPERATOR = "_operator";

/** An Ed25519 private key as PEM, made on first use and readable by its owner only. */
export function privateKeyOf(stateDir: string, name: string): string {
  const dir = join(stateDir, "keys");
  const path = join(dir, `${name}.pem`);
  if (!existsSync(path)) {
    mkdirSync(dir, { recursive: true, mode: 0o700 });
    const draft = join(dir, `.${randomUUID()}`);
    const { privateKey } = generateKeyPairSync("ed25519");
    writeFileSync(draft, privateKey.export({ type: "pkcs8", format: "pem" }), { mode: 0o600 });
    try {
      // A link appears whole or not at all, so of two processes that start together both get the winner's key.
      linkSync(draft, path);
    } catch (error) {
      if (!hasCode(error, "EEXIST")) throw error;
    } finally {
      rmSync(draft);
    }
  }
  return readFileSync(path, "utf8");
}

export function publicKeyOf(stateDir: string, name: string): string {
  return createPublicKey(privateKeyOf(stateDir, name)).export({ type: "spki", format: "pem" }).toString();
}
