/** Takes people's files out of the index when they expire or are erased. */

import { readFile } from "node:fs/promises";
import type { AgentContext } from "../../core/agent/context.ts";
import type { Erasable, Erased } from "../../core/agent/define-agent.ts";
import { sha256 } from "../../core/ids.ts";
import type { Entry } from "../../documents/index/entry.ts";
import type { Library } from "../../documents/library.ts";
import { CONVERSATION, conversationScope, personScope } from "./attachments.ts";

const MAX_KEPT_IN_A_ROW = 200;

/** An attachment is kept as long as the task that brought it. */
export async function expireAttachments(
  library: Library,
  { keepMs, keepsTask, databaseUrl }: AgentContext,
): Promise<void> {
  const expired: Entry[] = [];
  let keptInARow = 0;
  // Tasks are removed roughly oldest first, so the search ends where the oldest attachments are all still wanted.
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
      // Even with no entry to remove: a file that was forgotten or replaced is still in the database's free pages.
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
