import { TeamError } from "../../core/errors.ts";
import { relativeName } from "../../sandbox/file-names.ts";
import { type Entry, type FileStore, folded, nameOf } from "../../services/files/file-store.ts";

const MAX_CANDIDATES = 200;

/** The names along a path. Throws for one that leaves the top folder or is hidden. */
export function stepsOf(path: string): string[] {
  if (/^[./]?\/?$/.test(path)) return [];
  const steps = relativeName(path)?.split("/");
  if (steps && !steps.some((step) => step.startsWith("."))) return steps;
  throw new TeamError("path_not_allowed", `${JSON.stringify(path.slice(0, 200))} is not a path inside the folder.`, {
    hint: "Give a path from the agent's top folder, with no .. and no hidden name.",
  });
}

function single(entries: readonly Entry[], name: string): Entry | undefined {
  if (entries.length <= 1) return entries[0];
  throw new TeamError("file_ambiguous", `${entries.length} files or folders are named ${name}.`, {
    hint: `Name one of: ${entries
      .slice(0, 10)
      .map(({ path, url }) => (url ? `${path} (${url})` : path))
      .join(", ")}`,
  });
}

export async function childOf(store: FileStore, folder: Entry, name: string): Promise<Entry | undefined> {
  const alike = (await store.list(folder, name)).filter((entry) => folded(nameOf(entry)) === folded(name));
  const exact = alike.filter((entry) => nameOf(entry) === name);
  return single(exact.length > 0 ? exact : alike, name);
}

async function byPath(store: FileStore, steps: readonly string[]): Promise<Entry | undefined> {
  let entry: Entry | undefined = await store.top();
  for (const step of steps) entry = entry?.folder ? await childOf(store, entry, step) : undefined;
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
  const steps = isLink(target) ? undefined : stepsOf(target);
  let entry = steps ? await byPath(store, steps) : await store.linked?.(target);
  if (steps?.length === 1) entry ??= await byName(store, steps.join());
  if (entry) return entry;
  throw new TeamError(
    "file_not_found",
    `There is no file or folder "${target.slice(0, 200)}" in this agent's folder.`,
    {
      hint: "Ask for a list, and put the name in quotes.",
    },
  );
}
