import type { TaskFile } from "../../core/agent/content.ts";
import { TeamError } from "../../core/errors.ts";

export type Entry = {
  /** Known only to the store that gave it. */
  id: string;
  /** From the store's top folder, with forward slashes. Empty for that folder itself. */
  path: string;
  /** Another path that it goes by: where a link leads, or the name under which it is exported. */
  alias?: string;
  folder: boolean;
  size?: number;
  modified?: string;
  url?: string;
};

export type LoadedFile = TaskFile & { bytes: Uint8Array };

/** Whether the person who asks may read what has this path. */
export type IsReadable = (path: string) => boolean;

/** The same error whether or not the path exists, so that it gives no name away. */
export function closedPlace(path: string): TeamError {
  return new TeamError("path_not_allowed", `${path} is not a place that you may use.`, {
    hint: "Choose another folder or name.",
  });
}

export function pathsOf({ path, alias }: Entry): string[] {
  return alias === undefined ? [path] : [path, alias];
}

/**
 * A tree of files, as one person sees it. Nothing outside its top folder, and nothing that they may not read, is ever
 * an entry. Failures are TeamErrors.
 */
export interface FileStore {
  top(): Promise<Entry>;
  /** With `name`, it may leave out the entries whose folded name is another. */
  list(folder: Entry, name?: string): Promise<Entry[]>;
  /** At most `limit` entries that have every word in their name or text. */
  search(words: readonly string[], limit: number): Promise<Entry[]>;
  /** The entry behind one of the store's own web addresses. */
  linked?(url: string): Promise<Entry | undefined>;
  /** The file is named by its path, with the extension of the format that it is given in. */
  read(file: Entry): Promise<LoadedFile>;
  holds(file: Entry, bytes: Uint8Array): Promise<boolean>;
  makeFolder(parent: Entry, name: string): Promise<Entry>;
  /** Replaces only the file that is given as `replacing`. */
  write(parent: Entry, file: LoadedFile, replacing: Entry | undefined): Promise<Entry>;
}

export function pathIn(folder: Entry, name: string): string {
  return folder.path ? `${folder.path}/${name}` : name;
}

export function nameOf({ path }: Entry): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** As people compare names: in any case, and with Korean composed or not. */
export function folded(text: string): string {
  return text.normalize().toLowerCase();
}

/** All that is below a folder, nearest first. A folder that is reached twice is entered once. */
export async function* walk(store: Pick<FileStore, "list">, start: Entry): AsyncGenerator<Entry> {
  const folders = new Map([[start.id, start]]);
  for (const folder of folders.values()) {
    for (const entry of await store.list(folder)) {
      if (entry.folder && !folders.has(entry.id)) folders.set(entry.id, entry);
      yield entry;
    }
  }
}
