import type { Agent } from "../../core/agent/agent.ts";
import type { Reply } from "../../core/agent/content.ts";
import type { AgentContext } from "../../core/agent/context.ts";
import { isObject } from "../../core/json.ts";
import { languageOf } from "../../core/text/language.ts";
import { type Entry, pathsOf } from "../../services/files/file-store.ts";
import { textsOf } from "../attachments/texts.ts";
import { instructionOf } from "../evidence/findings.ts";
import { can } from "../peers/abilities.ts";
import { askAgain } from "../peers/ask-again.ts";
import { restrictedTo } from "../permissions/audience.ts";
import { audienceOf, readableBy } from "../permissions/readers.ts";
import { namesNoFile, refersToFolder } from "../wording/files.ts";
import { LIST, SEARCH } from "./actions.ts";
import { type Command, commandOf } from "./command.ts";
import { fetchFiles, indexFiles, MAX_SHOWN_CHARS } from "./fetch.ts";
import { locate } from "./locate.ts";
import { storeOpener } from "./open.ts";
import { entryLine, PHRASES } from "./phrases.ts";
import type { FilesOptions } from "./role.ts";
import { saveFiles } from "./save.ts";
import type { Session } from "./session.ts";

const MAX_LISTED = 500;
const MAX_FOUND = 50;

function listing({ say, readers }: Session, entries: readonly Entry[], limit: number, folder?: string): Reply {
  const shown = entries.slice(0, limit);
  const lines = [...shown.map(entryLine), ...(entries.length > limit ? ["", say.more(limit)] : [])];
  const data = { folder, entries: shown.map(({ id, alias, ...entry }) => entry) };
  const files = shown.filter((entry) => !entry.folder).flatMap(pathsOf);
  return restrictedTo({ text: lines.join("\n") || say.empty, data }, audienceOf(readers, files));
}

async function list(session: Session, target: string): Promise<Reply> {
  const { path, entries } = await session.task.act({ ...LIST, details: { path: target } }, () =>
    session.step("list the folder", async (store) => {
      const start = await locate(store, target);
      return { path: start.path, entries: (start.folder ? await store.list(start) : [start]).slice(0, MAX_LISTED + 1) };
    }),
  );
  return listing(session, entries, MAX_LISTED, path);
}

async function search(session: Session, target: string): Promise<Reply> {
  const words = target.split(/\s+/).filter(Boolean);
  if (words.length === 0) return list(session, "");
  const entries = await session.task.act({ ...SEARCH, details: { words } }, () =>
    session.step("search the files", (store) => store.search(words, MAX_FOUND + 1)),
  );
  return entries.length > 0
    ? listing(session, entries, MAX_FOUND)
    : { text: session.say.noMatch(target), basis: "none" };
}

/** Where a request names no place: "that folder" is the one listed last, "a file" is none, and all else is the top. */
function placeMeant({ task }: Session, action: Command["action"]): string | undefined {
  const request = instructionOf(task);
  const data = task.history.at(-1)?.reply?.data;
  if (refersToFolder(request) && isObject(data) && typeof data.folder === "string") return data.folder;
  const isVague = (action === "read" || action === "index") && namesNoFile(request);
  return isVague ? undefined : "";
}

/** A peer that reads documents answers the question. With none, the attachments' text is all there is to give. */
async function readAttachments({ task, context }: Session): Promise<Reply> {
  const { text, files = [] } = task.input;
  const reader = task.peers.find((peer) => can(peer, "documents"));
  if (reader) return task.call(reader.name, { text, files });
  const texts = (await textsOf(task, context, files, MAX_SHOWN_CHARS)).filter((file) => file.text);
  const sources = texts.map(({ name }) => ({ file: name }));
  return { text: texts.map((file) => file.text).join("\n\n"), sources, basis: texts.length > 0 ? "documents" : "none" };
}

const ACTIONS = { list, search, read: fetchFiles, index: indexFiles, upload: saveFiles, attachment: readAttachments };

export function filesAgent(options: FilesOptions, context: AgentContext): Agent {
  const open = storeOpener(options, context);
  const inDrive = Boolean(options.drive);
  const { readers } = options;
  return async (task) => {
    const command = await commandOf(task, inDrive);
    const { action, target } = command;
    const session: Session = {
      task,
      context,
      command,
      inDrive,
      readers,
      say: PHRASES[languageOf(instructionOf(task))],
      step: (name, run) =>
        task.step(name, async ({ signal }) => run(await open(readableBy(readers, task.groups), signal))),
    };
    const place = target.trim() || placeMeant(session, action);
    return place === undefined ? askAgain(session.say.which) : ACTIONS[action](session, place);
  };
}
