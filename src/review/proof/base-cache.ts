/** The suite's results at a base, which every draft on that base shares. */

import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { newId } from "../../core/ids.ts";
import { ignore } from "../../core/waiting.ts";
import type { SuiteRun } from "./suite-run.ts";

/** Tools and the date change under a base, and its results with them. */
const KEEP_MS = 86_400_000;

/** Gives the first or the second run at the base, and makes it if there is none. */
export type BaseCache = (attempt: number, run: () => Promise<SuiteRun>) => Promise<SuiteRun>;

async function isFresh(path: string): Promise<boolean> {
  return Date.now() - ((await stat(path).catch(ignore))?.mtimeMs ?? 0) < KEEP_MS;
}

export function baseCache(folder: string, key: string): BaseCache {
  return async (attempt, run) => {
    const path = join(folder, `${key}-${attempt}.json`);
    const kept = (await isFresh(path)) && (await readFile(path, "utf8").then(JSON.parse).catch(ignore));
    if (kept) return kept;
    const made = await run();
    // A base at which nothing passes lacks a tool or a setting, and whoever mends that wants a new run.
    if (!made.tests.some(({ outcome }) => outcome === "passed")) return made;
    await mkdir(folder, { recursive: true, mode: 0o700 });
    const draft = join(folder, newId());
    await writeFile(draft, JSON.stringify(made));
    await rename(draft, path);
    for (const name of await readdir(folder)) {
      if (!(await isFresh(join(folder, name)))) await rm(join(folder, name), { force: true });
    }
    return made;
  };
}
