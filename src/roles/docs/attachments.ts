import { readFile } from "node:fs/promises";
import type { Task } from "../../core/agent/agent.ts";
import type { TaskFile } from "../../core/agent/content.ts";
import type { AgentContext, Download } from "../../core/agent/context.ts";
import type { Erasable, Erased } from "../../core/agent/define-agent.ts";
import { problemOf, TeamError } from "../../core/errors.ts";
import { derivedId, sha256 } from "../../core/ids.ts";
import type { DocumentFile } from "../../documents/document.ts";
import { MAX_FILE_BYTES } from "../../documents/format.ts";
import type { DocumentIndex } from "../../documents/index/document-index.ts";
import type { Entry, Scope } from "../../documents/index/entry.ts";
import { indexFile } from "../../documents/indexing.ts";
import type { Library } from "../../documents/library.ts";
import { withDistinctNames } from "../attachments/distinct-names.ts";

const CONVERSATION = "c";
const PERSON = "p";
const DOWNLOAD_LIMITS = { timeoutMs: 60_000, maxBytes: MAX_FILE_BYTES };
/** What is wrong with one file, and not with the agent. */
const OF_ONE_FILE = /^(document_unreadable|package_missing|download_failed|address_not_allowed)$/;
const MAX_NAME_CHARS = 500;
const MAX_KEPT_IN_A_ROW = 200;

interface Taking extends Pick<DocumentFile, "ocr">, Pick<Entry, "scope" | "stamp"> {
  download: Download;
  signal: AbortSignal;
}

export type Taken = { names: string[]; warnings: string[] };

export function conversationScope(task: Pick<Task, "conversation">): Scope {
  return CONVERSATION + derivedId(task.conversation);
}

export function personScope(task: Pick<Task, "person">): Scope {
  return PERSON + derivedId(task.person);
}

/** An attachment is kept as long as the task that brought it. */
export async function expireAttachments(
  library: Library,
  { keepMs, keepsTask, databaseUrl }: AgentContext,
): Promise<void> {
  const expired: Entry[] = [];
  let keptInARow = 0;
  // Tasks go about in their order, so the search ends where the oldest attachments are all still wanted.
  for (const entry of (await library.index.ownEntries(CONVERSATION)).reverse()) {
    const isOld = keepMs && entry.writtenAt < Date.now() - keepMs;
    const isGone = isOld || (entry.stamp !== "" && !(await keepsTask(entry.stamp)));
    if (isGone) expired.push(entry);
    keptInARow = isGone ? 0 : keptInARow + Number(entry.stamp !== "");
    if (keptInARow === MAX_KEPT_IN_A_ROW) break;
  }
  await library.remove(expired);
  // A replica on another machine may have removed a sheet, of which this one has the tables on its own disk.
  if (databaseUrl) await library.pruneTables();
}

/** The files that these tasks brought. One from a release that noted no task goes with its conversation. */
export async function erasableIn(library: Library, erased: Erased): Promise<Erasable> {
  const { index } = library;
  const tasks = new Set(erased.tasks);
  const conversations = new Set(erased.conversations.map((conversation) => conversationScope({ conversation })));
  const goes = ({ scope, stamp }: Entry): boolean =>
    tasks.has(stamp) ||
    (conversations.has(scope) && (erased.isWhole || stamp === "")) ||
    (erased.isWhole && scope === personScope(erased));
  const entries = (await index.ownEntries()).filter(goes);
  return {
    names: [...new Set(entries.map(({ name }) => name))],
    async erase() {
      await index.remove([...entries, ...(await index.drafts()).filter(goes)]);
      // Also where none is left, since a file that was forgotten or replaced is still in the free pages.
      await library.prune();
      await index.scrub();
    },
  };
}

/** A person's index may hold copies of the team's own files, from a release in which a files agent handed them out. */
export async function removeCopies(library: Library, paths: readonly string[]): Promise<void> {
  const read = await Promise.allSettled(paths.map((path) => readFile(path)));
  const digests = read.flatMap((file) => (file.status === "fulfilled" ? [sha256(file.value)] : []));
  await library.remove((await library.index.ownEntries()).filter(({ digest }) => digests.includes(digest)));
}

async function fetched(name: string, url: string, download: Download, signal: AbortSignal): Promise<DocumentFile> {
  return { name, ...(await download(url, { signal, ...DOWNLOAD_LIMITS })) };
}

/** The files under names that can be stored, and that differ. */
export function storable(files: readonly TaskFile[]): TaskFile[] {
  const plain = (name: string): string =>
    name
      .replace(/[\p{Cc}\p{Cs}]/gu, "")
      .slice(-MAX_NAME_CHARS)
      .replace(/\p{Cs}/gu, "")
      .normalize();
  return withDistinctNames(files.map((file) => ({ ...file, name: plain(file.name) })));
}

/** The names in a scope, and those of them that `files` would replace with other content. */
export async function clashesIn(
  index: DocumentIndex,
  scope: Scope,
  files: readonly TaskFile[],
): Promise<{ held: string[]; clashing: string[] }> {
  const digests = new Map((await index.entries(scope)).map(({ name, digest }) => [name, digest]));
  const clashing = files.filter(
    ({ name, bytes }) => digests.has(name) && digests.get(name) !== (bytes && sha256(bytes)),
  );
  return { held: clashing.length > 0 ? [...digests.keys()] : [], clashing: clashing.map(({ name }) => name) };
}

/** Indexes a message's files. One that cannot be read is named, and the others go on. */
export async function takeFiles(
  library: Library,
  files: TaskFile[],
  { scope, stamp, ocr, download, signal }: Taking,
): Promise<Taken> {
  const taken: Taken = { names: [], warnings: [] };
  for (const { name, bytes, url = "", mediaType } of files) {
    try {
      const file = bytes ? { name, bytes, mediaType } : await fetched(name, url, download, signal);
      const { problem } = await indexFile(library.index, { scope, stamp }, { ...file, ocr }, signal);
      taken.names.push(name);
      if (problem) taken.warnings.push(problem);
    } catch (error) {
      if (!(error instanceof TeamError) || !OF_ONE_FILE.test(error.code)) throw error;
      taken.warnings.push(problemOf(error));
    }
  }
  return taken;
}
