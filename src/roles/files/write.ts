import { TeamError } from "../../core/errors.ts";
import type { Entry, FileStore, LoadedFile } from "../../services/files/file-store.ts";
import { childOf } from "./locate.ts";

/** Follows a path as far as it exists. `missing` are the names after `folder`, and `existing` is the file at its end. */
export async function follow(
  store: FileStore,
  segments: readonly string[],
): Promise<{ folder: Entry; missing: string[]; existing?: Entry }> {
  let folder = await store.top();
  for (const [index, name] of segments.entries()) {
    const child = await childOf(store, folder, name);
    if (!child) return { folder, missing: segments.slice(index) };
    const isLast = index === segments.length - 1;
    if (child.folder === isLast) {
      throw new TeamError("file_failed", `${child.path} is a ${isLast ? "folder" : "file"} already.`, {
        hint: "Save under another name.",
      });
    }
    if (isLast) return { folder, missing: [], existing: child };
    folder = child;
  }
  return { folder, missing: [] };
}

/** Looks again before it writes: an approval may be days old, and a step that was cut off may have finished its work. */
export async function write(
  store: FileStore,
  segments: readonly string[],
  file: LoadedFile,
  approved: Entry | undefined,
): Promise<Entry> {
  let { folder, missing, existing } = await follow(store, segments);
  if (existing && (await store.holds(existing, file.bytes))) return existing;
  if (existing && (existing.id !== approved?.id || existing.modified !== approved.modified)) {
    throw new TeamError("file_changed", `${existing.path} changed in the meantime, and was not overwritten.`, {
      hint: "Ask again.",
    });
  }
  for (const name of missing.slice(0, -1)) folder = await store.makeFolder(folder, name);
  return store.write(folder, { ...file, name: segments.at(-1) ?? "" }, existing);
}
