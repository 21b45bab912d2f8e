import { statSync } from "node:fs";
import { resolve } from "node:path";
import { requireOwnState } from "../../config/state-folder.ts";
import { messageOf, TeamError } from "../../core/errors.ts";
import type { Manifest } from "../../team/backup/archive.ts";
import { backUp } from "../../team/backup/backup.ts";
import { restoreFrom } from "../../team/backup/restore.ts";
import { loadTeam } from "../../team/load.ts";
import { openTeam } from "../open-team.ts";
import type { TeamOption } from "../program.ts";
import { print, printJson, tell, warn } from "../terminal.ts";

type Options = TeamOption & { force?: boolean; json?: boolean };

const NO_SECRETS = { needs: () => false };

function explain(error: unknown): never {
  if (error instanceof TeamError) throw error;
  throw new TeamError("backup_failed", `A file could not be read or written: ${messageOf(error)}.`, {
    hint: "Check the permissions, and that the disk has room for the whole state beside the archive.",
    cause: error,
  });
}

function report(done: string, file: string, result: Manifest & { warnings: string[] }, { json }: Options): void {
  const { team, takenAt, store, warnings } = result;
  const [files, { size: bytes }] = [Object.keys(result.files).length, statSync(file)];
  for (const warning of warnings) warn(warning);
  if (json) printJson({ file: resolve(file), team, takenAt, store, files, bytes, warnings }, 2);
  else
    print(
      `${done} ${team} as it was at ${takenAt}: ${file}, ${files} files, ${Math.max(bytes / 1e6, 0.1).toFixed(1)} MB.`,
    );
}

export async function backup(file: string, options: Options): Promise<void> {
  const team = await openTeam(options.team, NO_SECRETS);
  const result = await backUp(team, resolve(file), options.force).catch(explain);
  report("Saved", file, result, options);
  tell("It holds private keys. It does not hold the team file, its code or .env.");
  if (result.store === "sqlite") return;
  warn(
    "Runs, their files, memory, spending and kept documents are in Postgres, and not in this file. " +
      "Save them, as one moment of all agents, with: pg_dump --format=custom --file=team.dump STORE_URL",
  );
}

export async function restore(file: string, options: Options): Promise<void> {
  requireOwnState(options.team);
  // The state folder is not claimed yet, so that a bad archive leaves nothing behind.
  const team = await loadTeam(options.team, NO_SECRETS);
  const result = await restoreFrom(team, resolve(file)).catch(explain);
  report("Restored", file, result, options);
  if (result.store === "postgres")
    warn(
      "Its runs were in Postgres. Load their dump into an empty database with pg_restore, and set `store:` to that.",
    );
  else if (team.settings.store)
    warn("Its runs are in SQLite. `a2a-team store copy` takes them to this team's Postgres.");
  tell("Whatever was erased since this backup is back, and must be erased again.");
  tell("Unfinished runs resume, and triggers fire, at `a2a-team up`. Stop the original first, or both do that work.");
}
