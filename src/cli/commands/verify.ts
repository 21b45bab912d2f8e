import { createPublicKey } from "node:crypto";
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { publicKeysOf } from "../../access/keys.ts";
import { TeamError } from "../../core/errors.ts";
import { RECORD_FILE } from "../../core/task/verdict-record.ts";
import { policyOf } from "../../review/grant.ts";
import { type OpenRecord, openRecord, type Trust, verifyFiles } from "../../review/record.ts";
import { checkText, type Outcome } from "../../review/report.ts";
import { invalid, shown } from "../../review/verdict.ts";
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

interface VerifyOptions extends TeamOption {
  key?: string[];
  branch?: string;
  base?: string;
  repo?: string;
  json?: boolean;
}

/** `paths` are the files and folders that the trust comes from. */
async function trustOf({ team: file, key: given }: VerifyOptions, dir?: string): Promise<Trust & { paths: string[] }> {
  const outside = (paths: string[]): string[] => {
    if (dir) for (const path of paths) requireOutside(dir, path);
    return paths;
  };
  const paths = outside(given ?? [file]);
  const keys = given?.map(readKey);
  if (keys) return { paths, keysOf: () => keys, policyOf: ({ policy }) => policy };
  const team = await openTeam(file, { needs: () => false });
  const { agents, stateDir } = team;
  const named = [...agents.values()].flatMap((agent) => agent.retired_keys ?? []);
  return {
    paths: [...paths, ...outside([stateDir, ".env", ...named].map((path) => resolve(team.dir, path)))],
    keysOf: (reviewer) => (agents.has(reviewer) ? publicKeysOf(team, reviewer) : []),
    policyOf: ({ to }) => policyOf(agents, to),
  };
}

async function reviewOfBranch(
  record: OpenRecord,
  branch: string,
  options: VerifyOptions,
  trusted: string[],
): Promise<Outcome> {
  const [{ findSource }, { verifyBranch }] = await Promise.all([
    import("../../repository/source.ts"),
    import("../../review/proof/branch.ts"),
  ]);
  const source = await findSource(resolve(options.repo ?? "."));
  const { review, changed } = await verifyBranch(source, record, { branch, base: options.base });
  // CI has the branch checked out, so a key that the branch changes, or puts a link in the way of, is the branch's own.
  const places = trusted.flatMap((path) => (existsSync(path) ? [resolve(path), realpathSync(path)] : []));
  const overlaps = (one: string, other: string): boolean => `${one}${sep}`.startsWith(`${other}${sep}`);
  const own = changed.find((name) =>
    places.some((place) => overlaps(place, join(source.root, name)) || overlaps(join(source.root, name), place)),
  );
  if (own) throw invalid(`${branch} changes ${own}, from which the reviewer's key is taken`);
  return review;
}

function recordAt(path: string, { branch, base, repo }: VerifyOptions): { file: string; dir?: string } {
  const hint = "Name a folder that --out wrote.";
  if (!existsSync(path)) throw new TeamError("usage", `${path} does not exist.`, { hint });
  const isFolder = statSync(path).isDirectory();
  if (branch === undefined && (!isFolder || base || repo)) {
    throw new TeamError("usage", "A file of verdicts, --base and --repo go with --branch.", { hint });
  }
  if (!isFolder) return { file: path };
  if (existsSync(join(path, RECORD_FILE))) return { file: join(path, RECORD_FILE), dir: path };
  throw new TeamError("verdict_invalid", `${path} has no ${RECORD_FILE}, so nothing says that it was reviewed.`, {
    hint: "`a2a-team show RUN --out DIR` writes a reviewed run's files with their verdicts.",
  });
}

export async function verify(path: string, options: VerifyOptions): Promise<void> {
  const { file, dir } = recordAt(path, options);
  const { branch } = options;
  const trust = await trustOf(options, dir);
  const record = openRecord(readFileSync(file, "utf8"), trust);
  const review =
    branch === undefined
      ? verifyFiles(record, digestsIn(path))
      : await reviewOfBranch(record, branch, options, trust.paths);
  const { verdicts } = record;
  process.exitCode = EXIT_CODES[review];
  if (options.json) return printJson({ review, verdicts: verdicts.map(shown) }, 2);
  if (verdicts.some(({ settings }) => !settings.sandboxed)) warn("The checks ran with no sandbox.");
  for (const verdict of verdicts) {
    print(verdictText(shown(verdict)));
    if (!verdict.change || verdict.outcome === "rejected") continue;
    for (const check of verdict.checks) print(`  ${checkText({ ...check, findings: [] })}`);
  }
  print(`${branch ?? path} holds exactly what was reviewed. Review: ${review}`);
}
