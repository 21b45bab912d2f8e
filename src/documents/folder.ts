import { readdir, realpath, stat } from "node:fs/promises";
import { join, relative, sep } from "node:path";
import type { PrivateFiles } from "../core/agent/context.ts";
import { hasCode, TeamError } from "../core/errors.ts";

export interface Folder {
  path: string;
  /** These are left out, without a word. */
  privateFiles: PrivateFiles;
  ocr?: readonly string[] | undefined;
}

export interface FolderFile {
  /** Relative to the folder, with forward slashes. */
  name: string;
  /** The name of the file that it is a link to, and otherwise its own. */
  target: string;
  path: string;
  size: number;
  modifiedAt: number;
  stamp: string;
}

/** Why a file, or a part of it, cannot be asked about. */
export type Problem = { name: string; message: string };

export interface Listing {
  files: FolderFile[];
  problems: Problem[];
}

/** Hidden files, and what editors and systems leave beside documents. */
export const IGNORED = /^(\.|~\$|(node_modules|__MACOSX|thumbs\.db|desktop\.ini)$)|(~|\.tmp|\.crdownload)$/i;

export function causeOf(error: unknown): string {
  if (hasCode(error, "EACCES", "EPERM")) return "permission is denied";
  if (hasCode(error, "ENOENT")) return "it does not exist";
  if (hasCode(error, "ENOTDIR")) return "it is not a folder";
  return `the system reports ${error instanceof Object && "code" in error ? error.code : "an error"}`;
}

/** Every file under `folder`, by name. A link is followed to a file inside the folder, and nowhere else. */
export async function listFolder(folder: Folder): Promise<Listing> {
  const isPrivate = folder.privateFiles.matcher();
  const listing: Listing = { files: [], problems: [] };
  async function visit(root: string, dir: string, prefix: string): Promise<void> {
    const entries = (await readdir(dir, { withFileTypes: true })).filter(({ name }) => !IGNORED.test(name));
    const visits = entries.map(async (entry) => {
      const name = prefix + entry.name;
      const skip = (why: string): void => void listing.problems.push({ name, message: `${name} ${why}.` });
      try {
        const path = entry.isSymbolicLink() ? await realpath(join(dir, entry.name)) : join(dir, entry.name);
        if (entry.isDirectory()) return await visit(root, path, `${name}/`);
        if (!path.startsWith(join(root, sep))) return skip("is skipped: it links to a place outside the folder");
        const found = await stat(path);
        const stamp = `${found.size}:${found.mtimeMs}:${found.ctimeMs}`;
        const target = entry.isSymbolicLink() ? relative(root, path) : name;
        if (found.isFile() && !isPrivate(path, found))
          listing.files.push({ name, target, path, size: found.size, modifiedAt: found.mtimeMs, stamp });
      } catch (error) {
        skip(`cannot be read: ${causeOf(error)}`);
      }
    });
    await Promise.all(visits);
  }
  try {
    const root = await realpath(folder.path);
    await visit(root, root, "");
  } catch (error) {
    // An unmounted drive must not be taken for a folder that was emptied.
    throw new TeamError("folder_unreadable", `The folder of documents cannot be read: ${causeOf(error)}.`, {
      hint: "Create it, or correct the agent's `folder`, which is relative to the team file.",
    });
  }
  for (const list of [listing.files, listing.problems]) list.sort((a, b) => (a.name < b.name ? -1 : 1));
  return listing;
}
