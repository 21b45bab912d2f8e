import { link, readFile, realpath, rm, stat, writeFile } from "node:fs/promises";
import { join, resolve, sep } from "node:path";
import type { TaskFile } from "../../core/agent/content.ts";
import { hasCode, TeamError } from "../../core/errors.ts";
import { newId } from "../../core/ids.ts";
import { causeOf, type Folder, IGNORED } from "../../documents/folder.ts";
import { readDocument } from "../../documents/read.ts";

/** Puts a readable file into the folder, whole or not at all, and never over a different one. */
export async function saveDocument(
  { path: folder, privateFiles, ocr }: Folder,
  { name, bytes = new Uint8Array() }: TaskFile,
): Promise<void> {
  if (/[\\/\p{Cc}]/u.test(name) || IGNORED.test(name)) {
    throw new TeamError("invalid_params", `${JSON.stringify(name)} cannot be the name of a document.`, {
      hint: "Give a plain file name, without folders or a leading dot.",
    });
  }
  privateFiles.refuse(name, bytes);
  await readDocument({ name, bytes, ocr }).catch((error: unknown) => {
    throw error instanceof TeamError ? new TeamError("invalid_params", error.message, { hint: error.hint }) : error;
  });
  const [draft, path] = [join(folder, `.${newId()}`), join(folder, name)];
  try {
    await writeFile(draft, bytes, { flush: true });
    await link(draft, path);
  } catch (error) {
    if (!hasCode(error, "EEXIST")) {
      const hint = "Check the file's name, and that the agent may write to its folder.";
      throw new TeamError("invalid_params", `${name} cannot be saved: ${causeOf(error)}.`, { hint });
    }
    if ((await readFile(path).catch(() => undefined))?.equals(bytes)) return;
    throw new TeamError("invalid_params", `The folder already has a different ${name}.`, {
      hint: "Rename this file, or remove the other from the folder.",
    });
  } finally {
    await rm(draft, { force: true });
  }
}

/** A source is an agent's claim, so it opens nothing outside the folder, and none of the team's own files. */
export async function loadDocument({ path: folder, privateFiles }: Folder, name: string): Promise<Buffer | undefined> {
  try {
    const top = await realpath(folder);
    const path = await realpath(resolve(top, name));
    if (path.startsWith(top + sep) && !privateFiles.matcher()(path, await stat(path))) return await readFile(path);
  } catch {
    // The file may be in another agent's folder, or have been an attachment.
  }
  return undefined;
}
