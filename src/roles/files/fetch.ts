import type { Reply, TaskFile } from "../../core/agent/content.ts";
import { hasCode, messageOf, TeamError } from "../../core/errors.ts";
import { type Entry, type FileStore, pathsOf, walk } from "../../services/files/file-store.ts";
import { withDistinctNames } from "../attachments/distinct-names.ts";
import { textsOf } from "../attachments/texts.ts";
import { instructionOf } from "../evidence/findings.ts";
import { type Audience, restrictedTo } from "../permissions/audience.ts";
import { audienceOf } from "../permissions/readers.ts";
import { READ } from "./actions.ts";
import { locate } from "./locate.ts";
import { shownPath } from "./phrases.ts";
import type { Session } from "./session.ts";

/** The files travel on in one message, and are kept in the journal. */
const MAX_FILES = 200;
const MAX_MEGABYTES = 20;
export const MAX_SHOWN_CHARS = 20_000;

const LEAVES_ONE_OUT = ["file_failed", "file_not_found", "drive_failed", "policy_denied", "not_approved"];

function tooMuch(what: string): TeamError {
  const message = `${what || "The folder"} holds more than ${MAX_FILES} files or ${MAX_MEGABYTES} MB.`;
  const hint = "Ask for one subfolder or file at a time, or give a docs agent the folder itself.";
  return new TeamError("files_too_large", message, { hint });
}

async function filesAt(store: FileStore, target: string): Promise<{ start: Entry; entries: Entry[] }> {
  const start = await locate(store, target);
  const entries: Entry[] = [];
  let bytes = 0;
  for await (const entry of start.folder ? walk(store, start) : [start]) {
    if (entry.folder) continue;
    bytes += entry.size ?? 0;
    if (entries.push(entry) > MAX_FILES || bytes > MAX_MEGABYTES * 2 ** 20) throw tooMuch(start.path);
  }
  return { start, entries };
}

function readOne({ task, step }: Session, entry: Entry) {
  return task.act({ ...READ, name: `read ${entry.path}`, aliases: [READ.name] }, () =>
    step(`fetch ${entry.path}`, async (store) => {
      const { bytes, ...file } = await store.read(entry);
      return { ...file, base64: Buffer.from(bytes).toString("base64") };
    }),
  );
}

/** A file, or every file below a folder. One that cannot be fetched is named, and the rest still go out. */
async function fetchAll(
  session: Session,
  target: string,
): Promise<{ start: Entry; files: TaskFile[]; audience: Audience }> {
  const { task } = session;
  const { start, entries } = await session.step("find the files", (store) => filesAt(store, target));
  const files: TaskFile[] = [];
  let total = 0;
  let failure: unknown;
  for (const entry of entries) {
    try {
      const { name, mediaType, base64 } = await readOne(session, entry);
      const bytes = Buffer.from(base64, "base64");
      total += bytes.length;
      files.push({ name, mediaType, bytes });
    } catch (error) {
      if (!start.folder || !hasCode(error, ...LEAVES_ONE_OUT)) throw error;
      failure = error;
      task.warn(session.say.leftOut(entry.path, messageOf(error)));
    }
    // The size of an export is not known before it is made.
    if (total > MAX_MEGABYTES * 2 ** 20) throw tooMuch(start.path);
  }
  if (files.length === 0 && failure) throw failure;
  // Drive lets two files of a folder have one name.
  return { start, files: withDistinctNames(files), audience: audienceOf(session.readers, entries.flatMap(pathsOf)) };
}

/** The files go to a peer that indexes, so that this needs no planner. With no such peer they are only fetched. */
export async function indexFiles(session: Session, target: string): Promise<Reply> {
  const { task, say, command } = session;
  const indexer = task.peers.find(({ skills }) => skills.some(({ id }) => id === "index"));
  if (!indexer) return fetchFiles(session, target);
  if (command.confirm && !(await task.approve(say.confirmIndex(target || "/")))) return { text: say.notIndexed };
  const { files } = await fetchAll(session, target);
  if (files.length === 0) return { text: say.empty };
  return task.call(indexer.name, { text: instructionOf(task), files }, { skill: "index" });
}

/** A single file comes with its text. */
export async function fetchFiles(session: Session, target: string): Promise<Reply> {
  const { task, context, say } = session;
  const { start, files, audience } = await fetchAll(session, target);
  if (files.length === 0) return { text: say.empty };
  const [read] = start.folder ? [] : await textsOf(task, context, files, MAX_SHOWN_CHARS);
  const reply: Reply = read?.text
    ? { text: read.text, basis: "documents", sources: [{ file: read.name, url: start.url }] }
    : { text: [say.fetched(files.length), ...files.map(({ name }) => `- ${shownPath(name)}`)].join("\n") };
  return restrictedTo({ ...reply, files }, audience);
}
