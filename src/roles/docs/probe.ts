import { resolve } from "node:path";
import { TeamError } from "../../core/errors.ts";
import { listFolder } from "../../documents/folder.ts";
import { problemOf } from "../../documents/indexing.ts";
import type { Probe, RoleContext } from "../role.ts";
import type { Options } from "./options.ts";

export async function probe({ folder }: Options, { slice }: RoleContext): Promise<Probe[]> {
  if (folder === undefined) return [];
  try {
    const { files } = await listFolder({ path: resolve(slice.dir, folder), team: slice });
    return [{ subject: folder, ok: true, detail: `${files.length} files` }];
  } catch (error) {
    if (!(error instanceof TeamError)) throw error;
    return [{ subject: folder, ok: false, detail: problemOf(error) }];
  }
}
