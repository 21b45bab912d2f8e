import { join } from "node:path";
import { privateFilesOf } from "../../config/private-files.ts";
import type { Slice } from "../../config/slice.ts";
import type { AgentContext } from "../../core/agent/context.ts";
import type { Logger } from "../../core/redaction/logger.ts";
import { sandboxOf } from "../../sandbox/sandbox.ts";
import type { Store } from "../../store/store.ts";

export function dataDirOf({ stateDir, name }: Pick<Slice, "stateDir" | "name">): string {
  return join(stateDir, "agents", name);
}

export function cacheDirOf({ stateDir, cacheDir }: Pick<Slice, "stateDir" | "cacheDir">): string {
  return cacheDir ?? join(stateDir, "models");
}

/** All of its slice that an agent's code gets, be it a role or a user's own. */
export function contextOf(slice: Slice, log: Logger, store?: Store): AgentContext {
  const { team, name, dir, calls, leftOut, groups, env, shared } = slice;
  return {
    team,
    name,
    dir,
    calls,
    leftOut,
    groups,
    env,
    approve: slice.settings.approve.map(({ action }) => action),
    log,
    dataDir: dataDirOf(slice),
    cacheDir: cacheDirOf(slice),
    databaseUrl: shared.store,
    keepMs: shared.keep.age,
    keepsTask: async (id) => !store || (await store.get(id)) !== undefined,
    sandbox: sandboxOf(shared.sandbox, slice),
    download: async (url, options) =>
      (await import("../../access/download.ts")).download(url, shared.allow_private, options),
    privateFiles: privateFilesOf(slice),
  };
}
