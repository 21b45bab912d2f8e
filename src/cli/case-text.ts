/** `show --case`. */

import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type { TeamFile } from "../config/team-file.ts";
import { TeamError } from "../core/errors.ts";
import { caseOf } from "../team/eval/case-of-run.ts";
import type { StoredRun } from "../team/runs/runs.ts";
import type { OutputOptions } from "./converse.ts";
import { print, printJson, tell } from "./terminal.ts";

function save(path: string, bytes: Uint8Array, force: boolean | undefined): void {
  if (existsSync(path) && !force)
    throw new TeamError("usage", `${path} exists.`, { hint: "Give another folder, or --force." });
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, bytes);
}

export async function printCase(team: TeamFile, run: StoredRun, { out, force, json }: OutputOptions): Promise<void> {
  const { cases, yaml, files, hasForeign } = await caseOf(team, run, out);
  if (out) for (const { path, bytes } of files) if (bytes) save(path, bytes, force);
  if (json) printJson({ cases }, 2);
  else print(yaml.trimEnd());
  if (hasForeign)
    tell("Some earlier answers came from the client. The case asks the team for them, so its history will differ.");
  if (!out && files.length > 0) tell("The case names files. Put them beside it, or have them written with --out DIR.");
}
