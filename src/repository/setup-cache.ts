/** A folder of entries, each made once. An entry appears by one rename, so none is ever seen half made. */

import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, rename, rm, stat, utimes } from "node:fs/promises";
import { join } from "node:path";
import { hasCode } from "../core/errors.ts";
import { ignore, sleep } from "../core/waiting.ts";

const HEARTBEAT_MS = 1000;
const STALE_MS = 10_000;
const POLL_MS = 100;
const KEPT_ENTRIES = 4;
/** Longer than any setup, so that neither an entry in use nor one being made is removed. */
const IN_USE_MS = 3_600_000;

function touch(path: string): Promise<void> {
  return utimes(path, new Date(), new Date());
}

async function ageMs(path: string): Promise<number> {
  return Date.now() - ((await stat(path).catch(ignore))?.mtimeMs ?? Date.now());
}

function remove(path: string): Promise<void> {
  return rm(path, { recursive: true, force: true });
}

async function prune(cache: string): Promise<void> {
  const paths = (await readdir(cache)).map((name) => join(cache, name));
  const aged = await Promise.all(paths.map(async (path) => ({ path, age: await ageMs(path) })));
  for (const { path, age } of aged.sort((a, b) => a.age - b.age).slice(KEPT_ENTRIES)) {
    if (age < IN_USE_MS) continue;
    await rename(path, `${path}.old`).catch(ignore);
    await remove(`${path}.old`);
  }
}

/** The lock only saves work. Should two processes both hold it, the first rename wins. */
async function tryLock(lock: string): Promise<boolean> {
  if ((await ageMs(lock)) > STALE_MS) await remove(lock);
  try {
    await mkdir(lock);
    return true;
  } catch (error) {
    if (hasCode(error, "EEXIST")) return false;
    throw error;
  }
}

async function publish(entry: string, make: (folder: string) => Promise<void>): Promise<void> {
  const draft = await mkdtemp(`${entry}.draft-`);
  try {
    await make(draft);
    await rename(draft, entry);
  } catch (error) {
    if (!existsSync(entry)) throw error;
  } finally {
    await remove(draft);
  }
}

/** The folder of the entry `key`. Where there is none, `make` fills one while other processes wait. */
export async function cached(
  cache: string,
  key: string,
  make: (folder: string) => Promise<void>,
  signal?: AbortSignal,
): Promise<string> {
  const entry = join(cache, key);
  const lock = `${entry}.lock`;
  await mkdir(cache, { recursive: true, mode: 0o700 });
  while (!existsSync(entry)) {
    if (!(await tryLock(lock))) {
      await sleep(POLL_MS, signal);
      continue;
    }
    const heartbeat = setInterval(() => touch(lock).catch(ignore), HEARTBEAT_MS);
    try {
      if (!existsSync(entry)) await publish(entry, make);
    } finally {
      clearInterval(heartbeat);
      await remove(lock);
    }
    await prune(cache);
  }
  await touch(entry);
  return entry;
}
