import { createPublicKey } from "node:crypto";
import { existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { publicKeysOf } from "../../access/keys.ts";
import { TeamError } from "../../core/errors.ts";
import { policyOf } from "../../review/grant.ts";
import { RECORD_FILE, type Trust, verifyRecord } from "../../review/record.ts";
import { shown } from "../../review/verdict.ts";
import { digestFile, type FileDigest } from "../../review/work.ts";
import { openTeam } from "../open-team.ts";
import type { TeamOption } from "../program.ts";
import { print, printJson, warn } from "../terminal.ts";
import { verdictText } from "../verdict-text.ts";

const EXIT_CODES = { passed: 0, rejected: 1, unchecked: 4 };
/** What tools leave behind in a folder that has been opened, tested or committed. */
const LITTER = new Set([".git", ".DS_Store", "__pycache__", ".pytest_cache"]);

function digestsIn(dir: string, below = ""): FileDigest[] {
  return readdirSync(join(dir, below), { withFileTypes: true }).flatMap((entry) => {
    const name = below + entry.name;
    if (name === RECORD_FILE || LITTER.has(entry.name)) return [];
    if (entry.isDirectory()) return digestsIn(dir, `${name}/`);
    // A link has no bytes of its own, so it matches no verdict.
    return [digestFile({ name, mediaType: "", bytes: entry.isFile() ? readFileSync(join(dir, name)) : undefined })];
  });
}

/** Whoever could change the files could change a key that lies among them. */
function requireOutside(dir: string, path: string): void {
  if (!existsSync(path) || !`${realpathSync(path)}${sep}`.startsWith(join(realpathSync(dir), sep))) return;
  throw new TeamError("usage", `${path} lies inside ${dir}, and keys are never taken from there.`, {
    hint: "Write the files to a folder of their own, and verify them with a team file or a --key from elsewhere.",
  });
}

function readKey(path: string): string {
  try {
    return createPublicKey(readFileSync(path)).export({ type: "spki", format: "pem" }).toString();
  } catch {
    throw new TeamError("usage", `${path} is not a key.`, { hint: "Give a reviewer's public key as a PEM file." });
  }
}

async function trustOf(dir: string, { team: file, key: paths }: TeamOption & { key?: string[] }): Promise<Trust> {
  for (const path of paths ?? [file]) requireOutside(dir, path);
  const keys = paths?.map(readKey);
  if (keys) return { keysOf: () => keys, policyOf: ({ policy }) => policy };
  const team = await openTeam(file, { needs: () => false });
  const { agents, stateDir } = team;
  const named = [...agents.values()].flatMap((agent) => agent.retired_keys ?? []);
  for (const path of [stateDir, ...named]) requireOutside(dir, resolve(team.dir, path));
  return {
    keysOf: (reviewer) => (agents.has(reviewer) ? publicKeysOf(team, reviewer) : []),
    policyOf: ({ to }) => policyOf(agents, to),
  };
}

export async function verify(dir: string, options: TeamOption & { key?: string[]; json?: boolean }): Promise<void> {
  if (!existsSync(dir))
    throw new TeamError("usage", `${dir} does not exist.`, { hint: "Name a folder that --out wrote." });
  if (!existsSync(join(dir, RECORD_FILE))) {
    throw new TeamError("verdict_invalid", `${dir} has no ${RECORD_FILE}, so nothing says that it was reviewed.`, {
      hint: "`a2a-team show RUN --out DIR` writes a reviewed run's files with their verdicts.",
    });
  }
  const trust = await trustOf(dir, options);
  const { review, verdicts } = verifyRecord(readFileSync(join(dir, RECORD_FILE), "utf8"), digestsIn(dir), trust);
  process.exitCode = EXIT_CODES[review];
  if (options.json) return printJson({ review, verdicts: verdicts.map(shown) }, 2);
  if (verdicts.some(({ settings }) => !settings.sandboxed)) warn("The checks ran with no sandbox.");
  for (const verdict of verdicts) print(verdictText(shown(verdict)));
  print(`${dir} holds exactly what was reviewed. Review: ${review}`);
}
