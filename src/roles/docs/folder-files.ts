import { link, lstat, mkdir, readdir, readFile, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join, relative, resolve, sep } from "node:path";
import type { TaskFile } from "../../core/agent/content.ts";
import { hasCode, TeamError } from "../../core/errors.ts";
import { newId } from "../../core/ids.ts";
import { ignore } from "../../core/waiting.ts";
import { causeOf, type Folder, IGNORED } from "../../documents/folder.ts";
import { readDocument } from "../../documents/read.ts";

const MAX_DEPTH = 30;

function badName(name: string): TeamError {
  return new TeamError("invalid_params", `${JSON.stringify(name.slice(0, 300))} cannot be the name of a document.`, {
    hint: "Give a path inside the folder, with no leading dot in any part, that is not one of the team's own files.",
  });
}

/** macOS decomposes a Korean name. A spelling that is there already stays, and a new name is composed. */
async function spellingIn(dir: string, part: string): Promise<string> {
  const composed = part.normalize();
  if (part.normalize("NFD") === composed) return composed;
  const names = await readdir(dir).catch((): string[] => []);
  return names.includes(part) ? part : (names.find((name) => name.normalize() === composed) ?? composed);
}

/** Where a name leads: never through a link, which may leave the folder or its readers, nor to the team's own files. */
export async function placeOf({ path: folder, privateFiles }: Folder, name: string): Promise<string> {
  const parts = name.split("/");
  if (parts.length > MAX_DEPTH || parts.some((part) => !part || /[\\\p{Cc}]/u.test(part) || IGNORED.test(part)))
    throw badName(name);
  const isPrivate = privateFiles.matcher();
  let path = await realpath(folder);
  for (const [depth, part] of parts.entries()) {
    path = join(path, await spellingIn(path, part));
    const found = await lstat(path).catch(ignore);
    if (found && (found.isDirectory() !== depth < parts.length - 1 || isPrivate(path, found))) throw badName(name);
  }
  return path;
}

function failure(deed: string, error: unknown): TeamError {
  const hint = "Check the file's name, and that the agent may write to its folder.";
  return new TeamError("invalid_params", `${deed}: ${causeOf(error)}.`, { hint });
}

/** Puts a readable file at its place, whole or not at all, and over a different one only to `replace` it. */
export async function saveDocument(
  { path: folder, privateFiles, ocr }: Folder,
  path: string,
  { name, bytes = new Uint8Array() }: TaskFile,
  replace: boolean,
): Promise<void> {
  privateFiles.refuse(name, bytes);
  await readDocument({ name, bytes, ocr }).catch((error: unknown) => {
    throw error instanceof TeamError
      ? new TeamError("document_unreadable", error.message, { hint: error.hint })
      : error;
  });
  const draft = join(folder, `.${newId()}`);
  try {
    await writeFile(draft, bytes, { flush: true });
    await mkdir(dirname(path), { recursive: true });
    await (replace ? rename : link)(draft, path);
  } catch (error) {
    if (!hasCode(error, "EEXIST")) throw failure(`${name} cannot be saved`, error);
    if ((await readFile(path).catch(ignore))?.equals(bytes)) return;
    throw new TeamError("document_exists", `The folder already has a different ${name}.`, {
      hint: "Replace it, or rename this file.",
    });
  } finally {
    await rm(draft, { force: true });
  }
}

export async function removeDocument(path: string, name: string): Promise<void> {
  await rm(path, { force: true }).catch((error: unknown) =>
    Promise.reject(failure(`${name} cannot be removed`, error)),
  );
}

/** A source may bear any name, such as an attachment's. It opens no file that is hidden, outside or the team's own. */
export async function loadDocument({ path: folder, privateFiles }: Folder, name: string): Promise<Buffer | undefined> {
  try {
    const top = await realpath(folder);
    const parts = relative(top, resolve(top, name)).split(sep);
    if (parts.some((part) => IGNORED.test(part))) return undefined;
    const path = await realpath(join(top, ...parts));
    if (path.startsWith(top + sep) && !privateFiles.matcher()(path, await stat(path))) return await readFile(path);
  } catch {
    // The file may be in another agent's folder, or have been an attachment.
  }
  return undefined;
}
