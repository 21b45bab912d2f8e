import { resolve } from "node:path";
import type { AgentContext } from "../../core/agent/context.ts";
import type { Probe } from "../../core/agent/define-agent.ts";
import { problemOf, TeamError } from "../../core/errors.ts";
import { listFolder } from "../../documents/folder.ts";
import { probeReaders } from "../permissions/readers.ts";
import type { Options } from "./options.ts";

export async function probe(
  { folder, readers }: Options,
  { dir, privateFiles, groups }: AgentContext,
): Promise<Probe[]> {
  if (folder === undefined) return [];
  try {
    const { files } = await listFolder({ path: resolve(dir, folder), privateFiles });
    const names = files.map(({ name }) => name);
    return [{ subject: folder, ok: true, detail: `${names.length} files` }, ...probeReaders(readers, names, groups)];
  } catch (error) {
    if (!(error instanceof TeamError)) throw error;
    return [{ subject: folder, ok: false, detail: problemOf(error) }];
  }
}
