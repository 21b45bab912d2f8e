/** The one comparison of a running team with its files, for `reload`, `up --watch`, `status` and `check`. */

import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import type { TeamFile } from "../../config/team-file.ts";
import { isServed } from "../../config/topology.ts";
import { mapTexts } from "../../config/variables.ts";
import { sha256 } from "../../core/ids.ts";
import { findModule } from "../../core/modules/import-module.ts";
import { isPathSetting } from "../load.ts";
import { configuredAddresses, type Share, shareOf } from "../slices.ts";

const PARTS = ["settings", "clients", "policy", "triggers", "keys", "code"] as const;
const PROGRAM = /\.([cm]?[jt]sx?|py)$/;

/** For each agent that runs here, a digest of each part of what its process is made from. */
export type Fingerprint = Record<string, Record<(typeof PARTS)[number], string>>;

export interface Change {
  agent: string;
  parts: ((typeof PARTS)[number] | "added" | "removed")[];
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    // Most settings are no path at all.
    return false;
  }
}

/**
 * The programs that its settings name, and the files that the schema marks, such as certificates and templates.
 * Any other file may be one that the agent itself writes.
 */
async function namedFiles({ slice }: Share): Promise<string[]> {
  const { dir, name, settings, peers, models } = slice;
  const module = settings.run && (await findModule(dir, settings.run));
  const named = module ? [module] : [];
  const entries = [{ ...settings, model: models }, ...peers.map(({ foreign, ca }) => foreign ?? { tls: { ca } })];
  for (const entry of entries) {
    mapTexts(entry, (text, place) => {
      const path = resolve(dir, text);
      if (isFile(path) && (PROGRAM.test(path) || isPathSetting(["agents", name, ...place]))) named.push(path);
      return text;
    });
  }
  return named;
}

async function codeDigest(share: Share): Promise<string> {
  const hash = createHash("sha256");
  for (const named of new Set(await namedFiles(share))) {
    const { files, manifests } = (await import("../../core/modules/imports.ts")).importedBy(named);
    for (const path of [...files, ...manifests].filter(isFile)) hash.update(`\0${path}\0`).update(readFileSync(path));
  }
  return hash.digest("hex");
}

export async function fingerprintOf(team: TeamFile): Promise<Fingerprint> {
  const addresses = configuredAddresses(team);
  const digest = (...values: unknown[]): string => sha256(JSON.stringify(values));
  const fingerprint: Fingerprint = {};
  for (const [name, agent] of team.agents) {
    if (!isServed(agent)) continue;
    const share = shareOf(team, name, addresses);
    // The lines of its options matter only to a start that fails, and move with every comment above them.
    const { rules, triggers, optionPlaces: _lines, secrets: _derived, groups, ...settings } = share.slice;
    const { clients, privateKey, operatorKey, ...peerKeys } = share.grant;
    fingerprint[name] = {
      settings: digest(settings, peerKeys, share.review),
      clients: digest(clients, groups),
      policy: digest(rules),
      triggers: digest(triggers.map(({ place: _line, ...trigger }) => trigger)),
      keys: digest(privateKey, operatorKey),
      code: await codeDigest(share),
    };
  }
  return fingerprint;
}

export function changesBetween(running: Fingerprint, files: Fingerprint): Change[] {
  const [before, after] = [new Map(Object.entries(running)), new Map(Object.entries(files))];
  return [...new Set([...after.keys(), ...before.keys()])].flatMap((agent): Change[] => {
    const [old, next] = [before.get(agent), after.get(agent)];
    if (!old || !next) return [{ agent, parts: [old ? "removed" : "added"] }];
    const parts = PARTS.filter((part) => old[part] !== next[part]);
    return parts.length > 0 ? [{ agent, parts }] : [];
  });
}
