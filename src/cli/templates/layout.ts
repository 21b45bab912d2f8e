/** Fits a template into a folder that may already hold someone's files. */

import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { parse } from "yaml";
import { roleOf } from "../../team/load.ts";

export interface Layout {
  teamFile: string;
  /** The other files to write, by path. */
  files: Map<string, Buffer>;
  /** The folders that its agents need, with or without samples. */
  folders: string[];
  /** The samples that its agents need as git repositories. */
  repositories: string[];
  notes: string[];
  /** What to try. */
  command: string;
}

const CASES = "evals.yaml";
const TRY = /^# Try: (.+)$/m;

function filesIn(dir: string): string[] {
  return readdirSync(dir, { recursive: true, encoding: "utf8" }).filter(
    (path) => !/(^|[\\/])\./.test(path) && statSync(join(dir, path), { throwIfNoEntry: false })?.isFile(),
  );
}

function isSameFile(first: string, second: string): boolean {
  const isFile = (path: string): boolean => !!statSync(path, { throwIfNoEntry: false })?.isFile();
  return isFile(first) && isFile(second) && readFileSync(first).equals(readFileSync(second));
}

/** A folder that holds nothing but these samples is an earlier `init`'s. */
function isInUse(folder: string, samples: string): boolean {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return false;
  const files = filesIn(folder);
  return files.length === 0 || !files.every((path) => isSameFile(join(samples, path), join(folder, path)));
}

function shellWord(path: string): string {
  return /^[\p{L}\p{N}_./\\:-]+$/u.test(path) ? path : `"${path}"`;
}

export function layOut(source: string, teamPath: string): Layout {
  const dir = dirname(teamPath);
  let teamFile = readFileSync(join(source, "team.yaml"), "utf8");
  const agents = Object.values<{ role?: string; folder?: string; repo?: string }>(parse(teamFile).agents);
  const files = new Map<string, Buffer>();
  const notes: string[] = [];
  const repositories: string[] = [];
  let hasItsSamples = true;
  for (const entry of readdirSync(source, { withFileTypes: true })) {
    if (entry.name === "team.yaml" || entry.name.startsWith(".")) continue;
    const samples = join(source, entry.name);
    const users = agents.filter(({ folder }) => folder && join(folder).split(sep)[0] === entry.name);
    let name = entry.name;
    if (entry.isDirectory() && isInUse(join(dir, name), samples)) {
      hasItsSamples = false;
      if (users.length > 0) {
        notes.push(`${join(dir, name)} exists, so the team uses it as it is, with no samples.`);
        if (users.some((agent) => roleOf(agent)?.documents)) {
          teamFile = teamFile.replace(TRY, "# Try: a2a-team index");
          notes.push("Once `index` has read your documents, `ask` answers from them.");
        }
        continue;
      }
      // No agent serves these samples, so they can have a folder of their own.
      for (let count = 2; existsSync(join(dir, name)); count += 1) name = `${entry.name}-${count}`;
      teamFile = teamFile
        .replaceAll(`--file ${entry.name}/`, `--file ${name}/`)
        .replaceAll(`repo: ${entry.name}`, `repo: ${name}`);
    }
    if (agents.some(({ repo }) => repo === entry.name)) repositories.push(join(dir, name));
    for (const path of entry.isDirectory() ? filesIn(samples) : [""]) {
      const [from, to] = [join(samples, path), join(dir, name, path)];
      if (!isSameFile(from, to)) files.set(to, readFileSync(from));
    }
  }
  // A template's cases are about its own samples, and are no reason to refuse a folder that has cases.
  if (!hasItsSamples || existsSync(join(dir, CASES))) files.delete(join(dir, CASES));
  const tried = TRY.exec(teamFile)?.[1] ?? "";
  const command = tried.replace(/(?<=--file )\S+/g, (path) => shellWord(join(dir, path)));
  return {
    teamFile,
    files,
    folders: agents.flatMap(({ folder }) => (folder ? [join(dir, folder)] : [])),
    repositories,
    notes,
    command: relative(".", teamPath) === "team.yaml" ? command : `${command} -f ${shellWord(teamPath)}`,
  };
}
