import { resolve } from "node:path";
import type { AgentContext } from "../../core/agent/context.ts";
import { hasCode } from "../../core/errors.ts";
import { type Account, openAccount } from "../../services/drive/account.ts";
import { DriveFolder } from "../../services/drive/drive-folder.ts";
import type { FileStore, IsReadable } from "../../services/files/file-store.ts";
import { LocalFolder } from "../../services/files/local-folder.ts";
import type { FilesOptions } from "./role.ts";

/** Gives a view of the store for one step of one person's task. */
export type OpenStore = (isReadable: IsReadable, signal: AbortSignal) => Promise<FileStore>;

export function storeOpener(
  { folder = "", drive }: FilesOptions,
  { name, dir, dataDir, privateFiles }: AgentContext,
): OpenStore {
  if (!drive)
    return async (isReadable, signal) => new LocalFolder(resolve(dir, folder), privateFiles, isReadable, signal);
  const access = { agent: name, settings: drive, dir, dataDir };
  let account: Account | undefined;
  return async (isReadable, signal) => {
    account ??= await openAccount(access);
    const store = new DriveFolder(account, access, isReadable, signal);
    try {
      await store.top();
      return store;
    } catch (error) {
      // Read again next time, so that a new sign-in needs no restart.
      if (hasCode(error, "drive_sign_in_needed")) account = undefined;
      throw error;
    }
  };
}
