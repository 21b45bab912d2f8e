import { join, resolve } from "node:path";
import { derivedId } from "../core/ids.ts";
import { checkOut } from "./checkout.ts";
import { installedToolchains } from "./environment.ts";
import { diff } from "./git.ts";
import type { RepositoryContext, RepositoryOptions } from "./options.ts";
import { makeScratch, removeFolder } from "./scratch.ts";
import { runSetup, unpackSetup } from "./setup.ts";
import { cached } from "./setup-cache.ts";
import { findSource, mergeBase, objectId, resolveCommit, type Source } from "./source.ts";
import { WorkingCopy } from "./working-copy.ts";

export interface Repository extends Source {
  /** The commit that `ref` names, by default the option `base`. Throws `base_invalid`. */
  resolve(ref?: string): Promise<string>;
  /** The patch from one commit to another. */
  diff(from: string, to: string): Promise<Buffer>;
  /** A private copy with the results of `setup` in place. Throws `setup_failed`. */
  copyAt(commit: string, signal?: AbortSignal): Promise<WorkingCopy>;
}

/** Throws `repo_invalid`. */
export async function openRepository(options: RepositoryOptions, context: RepositoryContext): Promise<Repository> {
  const source = await findSource(resolve(context.dir, options.repo));
  const { git, prefix } = source;
  const { sandbox, cacheDir } = context;

  /** `setup` is unconfined, and a later commit may hold a model's install script. So it runs only in `base`'s history. */
  async function trustedCommit(commit: string): Promise<string> {
    const base = await resolveCommit(source, options.base);
    return (await mergeBase(git, base, commit)) ?? base;
  }

  async function setupEntry(command: string, wanted: string, signal: AbortSignal | undefined): Promise<string> {
    const commit = await trustedCommit(wanted);
    const versions = (await installedToolchains()).map(({ executable, version }) => [executable, version]);
    const key = derivedId(command, prefix, await objectId(git, `${commit}^{tree}`), versions);
    const make = (entry: string): Promise<void> => runSetup({ command, source, commit, context, signal }, entry);
    return cached(join(cacheDir, "setup"), key, make, signal);
  }

  async function copyAt(commit: string, signal?: AbortSignal): Promise<WorkingCopy> {
    const base = await resolveCommit(source, commit);
    const entry = options.setup && (await setupEntry(options.setup, base, signal));
    const scratch = await makeScratch();
    try {
      const setupResults = entry ? await unpackSetup(entry, scratch, sandbox.pathsOf(scratch)) : [];
      const [own, toolchains] = await Promise.all([
        checkOut(source, base, scratch, setupResults),
        installedToolchains(),
      ]);
      return new WorkingCopy({ base, prefix, scratch, git: own, setupResults, sandbox, toolchains });
    } catch (error) {
      await removeFolder(scratch.root);
      throw error;
    }
  }

  return {
    ...source,
    resolve: (ref = options.base) => resolveCommit(source, ref),
    diff: (from, to) => diff(git, from, to),
    copyAt,
  };
}
