import { TeamError } from "../../core/errors.ts";
import { relativeName } from "../../sandbox/file-names.ts";
import { type Entry, type FileStore, folded, nameOf } from "../../services/files/file-store.ts";

const MAX_CANDIDATES = 200;

/** The names along a path. Throws for one that leaves the top folder or is hidden. */
export function segmentsOf(path: string): string[] {
  if (/^[./]?\/?$/.test(path)) return [];
  const segments = relativeName(path)?.split("/");
  if (segments && !segments.some((name) => name.startsWith("."))) return segments;
  throw new TeamError("path_not_allowed", `${JSON.stringify(path.slice(0, 200))} is not a path inside the folder.`, {
    hint: "Give a path from the agent's top folder, with no .. and no hidden name.",
  });
}

function single(entries: readonly Entry[], name: string): Entry | undefined {
  if (entries.length <= 1) return entries[0];
  const choices = entries.slice(0, 10).map(({ path, url }) => (url ? `${path} (${url})` : path));
  throw new TeamError("file_ambiguous", `${entries.length} files or folders are named ${name}.`, {
    hint: `Name one of: ${choices.join(", ")}`,
  });
}

export async function childOf(store: FileStore, folder: Entry, name: string): Promise<Entry | undefined> {
  const alike = (await store.list(folder, name)).filter((entry) => folded(nameOf(entry)) === folded(name));
  const exact = alike.filter((entry) => nameOf(entry) === name);
  return single(exact.length > 0 ? exact : alike, name);
}

async function byPath(store: FileStore, segments: readonly string[]): Promise<Entry | undefined> {
  let entry: Entry | undefined = await store.top();
  for (const name of segments) entry = entry?.folder ? await childOf(store, entry, name) : undefined;
  return entry;
}

/** A name without its folder, and perhaps without its extension. */
async function byName(store: FileStore, name: string): Promise<Entry | undefined> {
  const isNamed = (entry: Entry): boolean =>
    [nameOf(entry), nameOf(entry).replace(/\.\w+$/, "")].some((known) => folded(known) === folded(name));
  return single((await store.search([name], MAX_CANDIDATES)).filter(isNamed), name);
}

export function isLink(target: string): boolean {
  return /^https?:\/\//.test(target);
}

/** The entry that a path, a unique name or a link stands for. */
export async function locate(store: FileStore, target: string): Promise<Entry> {
  const segments = isLink(target) ? undefined : segmentsOf(target);
  let entry = segments ? await byPath(store, segments) : await store.linked?.(target);
  if (segments?.length === 1) entry ??= await byName(store, segments.join());
  if (entry) return entry;
  const message = `There is no file or folder "${target.slice(0, 200)}" in this agent's folder.`;
  throw new TeamError("file_not_found", message, { hint: "Ask for a list, and put the name in quotes." });
}
