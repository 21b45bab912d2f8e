import { link, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { refuseSecrets } from "../../config/private-files.ts";
import type { TaskFile } from "../../core/agent/content.ts";
import { hasCode, TeamError } from "../../core/errors.ts";
import { newId } from "../../core/ids.ts";
import { causeOf, IGNORED } from "../../documents/folder.ts";
import { readDocument } from "../../documents/read.ts";

/** Puts a readable file into the folder, whole or not at all, and never over a different one. */
export async function saveDocument(folder: string, { name, bytes = new Uint8Array() }: TaskFile): Promise<void> {
  if (/[\\/\p{Cc}]/u.test(name) || IGNORED.test(name)) {
    throw new TeamError("invalid_params", `${JSON.stringify(name)} cannot be the name of a document.`, {
      hint: "Give a plain file name, without folders or a leading dot.",
    });
  }
  refuseSecrets(name, bytes);
  await readDocument({ name, bytes }).catch((error: unknown) => {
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
