import { existsSync } from "node:fs";
import { lstat, mkdir, readdir, readFile, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import type { TaskFile } from "../../core/agent/content.ts";
import type { IsPrivate, PrivateFiles } from "../../core/agent/context.ts";
import { hasCode, messageOf, TeamError } from "../../core/errors.ts";
import { newId } from "../../core/ids.ts";
import { isBinary } from "../../core/text/encoding.ts";
import { mediaTypeOf } from "../../core/text/media-types.ts";
import {
  closedPlace,
  type Entry,
  type FileStore,
  folded,
  type IsReadable,
  type LoadedFile,
  nameOf,
  pathIn,
  walk,
} from "./file-store.ts";

const MAX_SEARCHED_BYTES = 2 ** 20;

/** The system's own message has the whole path on this machine, which callers are not to learn. */
async function withPlainErrors<T>(path: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof TeamError || hasCode(error, "ABORT_ERR")) throw error;
    throw new TeamError("file_failed", `${path || "The folder"} cannot be used: ${messageOf(error).split(",")[0]}.`, {
      hint: "Check the agent's `folder`, its permissions and the free disk space.",
    });
  }
}

/** A folder on this machine. Hidden files and the team's own count as outside it. An entry's id is its real path. */
export class LocalFolder implements FileStore {
  readonly #dir: string;
  readonly #privateFiles: PrivateFiles;
  readonly #isPrivate: IsPrivate;
  readonly #isReadable: IsReadable;
  readonly #signal: AbortSignal;

  constructor(dir: string, privateFiles: PrivateFiles, isReadable: IsReadable, signal: AbortSignal) {
    this.#dir = dir;
    this.#privateFiles = privateFiles;
    this.#isPrivate = privateFiles.matcher();
    this.#isReadable = isReadable;
    this.#signal = signal;
  }

  top(): Promise<Entry> {
    return withPlainErrors("", async () => {
      await mkdir(this.#dir, { recursive: true });
      return { id: await realpath(this.#dir), path: "", folder: true };
    });
  }

  list(folder: Entry, only?: string): Promise<Entry[]> {
    const wanted = only && folded(only);
    this.#signal.throwIfAborted();
    return withPlainErrors(folder.path, async () => {
      const top = await realpath(this.#dir);
      const dir = await this.#inside(folder.id, folder.path, top);
      const names = (await readdir(dir))
        .filter((name) => !name.startsWith(".") && (!wanted || folded(name) === wanted))
        .sort();
      const found = await Promise.allSettled(
        names.map((name) => this.#entry(join(dir, name), pathIn(folder, name), top)),
      );
      return found.flatMap((result) => (result.status === "fulfilled" ? result.value : []));
    });
  }

  async search(words: readonly string[], limit: number): Promise<Entry[]> {
    const found: Entry[] = [];
    for await (const entry of walk(this, await this.top())) {
      const absent = words.map(folded).filter((word) => !folded(nameOf(entry)).includes(word));
      const text = absent.length > 0 ? await this.#searchedText(entry) : "";
      if (absent.every((word) => text.includes(word)) && found.push(entry) >= limit) break;
    }
    return found;
  }

  read({ id, path }: Entry): Promise<TaskFile & { bytes: Buffer }> {
    return withPlainErrors(path, async () => ({
      name: path,
      mediaType: mediaTypeOf(path),
      bytes: await readFile(await this.#inside(id, path), { signal: this.#signal }),
    }));
  }

  async holds(file: Entry, bytes: Uint8Array): Promise<boolean> {
    return file.size === bytes.length && (await this.read(file)).bytes.equals(bytes);
  }

  makeFolder(parent: Entry, name: string): Promise<Entry> {
    const path = pathIn(parent, name);
    return withPlainErrors(path, async () => {
      const place = join(await this.#inside(parent.id, parent.path), name);
      await mkdir(place, { recursive: true });
      return this.#entry(place, path);
    });
  }

  write(parent: Entry, { name, bytes }: LoadedFile, replacing: Entry | undefined): Promise<Entry> {
    const path = replacing?.path ?? pathIn(parent, name);
    return withPlainErrors(path, async () => {
      const place = replacing
        ? await this.#inside(replacing.id, path)
        : join(await this.#inside(parent.id, parent.path), name);
      this.#privateFiles.refuse(basename(place), bytes);
      // A link to what the person may not read is no entry, and must not be reported as a name that is taken.
      if (!replacing && existsSync(place)) await this.#inside(place, path);
      const draft = join(dirname(place), `.${newId()}.part`);
      try {
        await writeFile(draft, bytes, { flush: true, mode: replacing && (await lstat(place)).mode });
        // Claims the name, and fails if anything has it, be it a link that leads outside.
        if (!replacing) await writeFile(place, "", { flag: "wx" });
        await rename(draft, place);
      } finally {
        await rm(draft, { force: true });
      }
      return this.#entry(place, path);
    });
  }

  async #searchedText(entry: Entry): Promise<string> {
    if (entry.folder || (entry.size ?? 0) > MAX_SEARCHED_BYTES) return "";
    const bytes = (await this.read(entry).catch(() => undefined))?.bytes;
    return !bytes || isBinary(bytes) || /\.pdf$/i.test(entry.path) ? "" : folded(bytes.toString());
  }

  /** Checked at each use, since a link may have taken an entry's place after it was listed. */
  async #inside(place: string, path: string, top?: string): Promise<string> {
    const real = await realpath(place);
    const way = relative(top ?? (await realpath(this.#dir)), real);
    if (way !== "" && ![path, way].every(this.#isReadable)) throw closedPlace(path);
    const isWithin = !isAbsolute(way) && !way.split(sep).some((step) => step.startsWith("."));
    if (isWithin && !this.#isPrivate(real, await stat(real))) return real;
    throw new TeamError("path_not_allowed", `${path} leads outside the folder.`, { hint: "Use a path inside it." });
  }

  async #entry(place: string, path: string, knownTop?: string): Promise<Entry> {
    const top = knownTop ?? (await realpath(this.#dir));
    const id = await this.#inside(place, path, top);
    const alias = relative(top, id).replaceAll(sep, "/");
    const named = { id, path, ...(alias !== path && { alias }) };
    const found = await stat(id);
    if (found.isDirectory()) return { ...named, folder: true };
    if (!found.isFile()) throw new Error("it is not a regular file");
    return { ...named, folder: false, size: found.size, modified: found.mtime.toISOString() };
  }
}
