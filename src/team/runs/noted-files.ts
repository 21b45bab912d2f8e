/** The files that a run refers to by digest. A digest opens nothing unless a task of the run's person has that file. */

import { publicKeysOf } from "../../access/keys.ts";
import type { TeamFile } from "../../config/team-file.ts";
import { isServed } from "../../config/topology.ts";
import type { Verdict } from "../../core/agent/content.ts";
import { hasCode } from "../../core/errors.ts";
import { lastDraft, worksOf } from "../../core/task/drafts.ts";
import type { TimelineEntry } from "../../core/task/extension.ts";
import { notedVerdicts } from "../../core/task/notes.ts";
import { personOf } from "../../core/task/owner.ts";
import { openVerdict } from "../../review/verdict.ts";
import { Files } from "../../store/files.ts";
import { openStore } from "../../store/open.ts";
import type { Store, TaskRow } from "../../store/store.ts";
import { storeLocationOf } from "../load.ts";

const PAGE_ROWS = 200;

async function inStore<T>(team: TeamFile, name: string, read: (store: Store) => Promise<T>): Promise<T | undefined> {
  const agent = team.agents.get(name);
  if (!agent || !isServed(agent)) return undefined;
  const store = await openStore(storeLocationOf(team, name));
  return read(store).finally(() => store.close());
}

/** All of a note's files, or undefined once its agent no longer keeps them. */
export async function readNoted(
  team: TeamFile,
  note: TimelineEntry,
  person: string,
): Promise<{ name: string; bytes: Uint8Array }[] | undefined> {
  const files = (note.type === "note" && note.files) || [];
  return inStore(team, note.agent, async (store) => {
    const row = await store.get(note.task);
    const own = new Set(row && personOf(row.owner) === person ? await store.files.linked(row.id) : []);
    if (!files.every(({ digest }) => own.has(digest))) return undefined;
    const { read } = new Files(store.files);
    return Promise.all(files.map(async (file) => ({ name: file.name, bytes: await read(file) })));
  });
}

/** A file that the owner attached to any request that is still kept. */
export function readAttached(team: TeamFile, owner: string, digest: string): Promise<Uint8Array | undefined> {
  return inStore(team, team.entry, async (store) => {
    const pieces: Uint8Array[] = [];
    const next = (): Promise<Uint8Array | undefined> => store.files.piece(digest, pieces.length);
    if (!(await next()) || !(await hasFile(store, owner, digest))) return undefined;
    for (let piece = await next(); piece; piece = await next()) pieces.push(piece);
    return Buffer.concat(pieces);
  });
}

async function hasFile(store: Store, owner: string, digest: string, after?: TaskRow): Promise<boolean> {
  const rows = await store.list({ owner, after, limit: PAGE_ROWS });
  for (const { id } of rows) if ((await store.files.linked(id)).includes(digest)) return true;
  return rows.length === PAGE_ROWS && hasFile(store, owner, digest, rows.at(-1));
}

/**
 * The verdicts of a run that was cut off before any came back to its entry agent. One is verified if its reviewer
 * signed it, for the draft that it follows on the timeline.
 */
export async function checkedVerdicts(
  team: TeamFile,
  timeline: readonly TimelineEntry[],
  person: string,
): Promise<Verdict[]> {
  const verdicts: Verdict[] = [];
  for (const [index, entry] of timeline.entries()) {
    const [verdict] = notedVerdicts([entry]);
    if (!verdict) continue;
    const [signed] = (await readNoted(team, entry, person)) ?? [];
    const work = worksOf(timeline.slice(0, index)).find(({ task }) => task === entry.task);
    const drafted = new Set(work && lastDraft(work).files.map(({ digest }) => digest));
    try {
      verdict.jws = new TextDecoder().decode(signed?.bytes);
      const claims = openVerdict(verdict, (name) => (team.agents.has(name) ? publicKeysOf(team, name) : []));
      verdict.verified = verdict.worker === entry.agent && claims.work.files.every(({ sha256 }) => drafted.has(sha256));
    } catch (error) {
      if (!hasCode(error, "verdict_invalid")) throw error;
    }
    verdicts.push(verdict);
  }
  return verdicts;
}
