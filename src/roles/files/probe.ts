import type { AgentContext } from "../../core/agent/context.ts";
import type { Probe } from "../../core/agent/define-agent.ts";
import { problemOf } from "../../core/errors.ts";
import { walk } from "../../services/files/file-store.ts";
import { probeReaders } from "../permissions/readers.ts";
import { storeOpener } from "./open.ts";
import type { FilesOptions } from "./role.ts";

const TIMEOUT_MS = 30_000;

export async function probe(options: FilesOptions, context: AgentContext): Promise<Probe[]> {
  const { folder = "Google Drive", drive, readers } = options;
  if (!drive && !readers) return [];
  try {
    const store = await storeOpener(options, context)(() => true, AbortSignal.timeout(TIMEOUT_MS));
    const paths: string[] = [];
    for await (const entry of walk(store, await store.top())) {
      if (!readers) break;
      paths.push((entry.alias ?? entry.path) + (entry.folder ? "/" : ""));
    }
    const listed = { subject: folder, ok: true, detail: "The folder can be listed" };
    return [listed, ...probeReaders(readers, paths, context.groups)];
  } catch (error) {
    return [{ subject: folder, ok: false, detail: problemOf(error) }];
  }
}
