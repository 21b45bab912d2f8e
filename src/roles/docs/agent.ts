import type { Agent, Task } from "../../core/agent/agent.ts";
import type { Reply, TaskFile } from "../../core/agent/content.ts";
import type { Download } from "../../core/agent/context.ts";
import { TeamError } from "../../core/errors.ts";
import { languageOf } from "../../core/text/language.ts";
import type { Scope } from "../../documents/index/document-index.ts";
import type { Library } from "../../documents/library.ts";
import { withDistinctNames } from "../attachments/distinct-names.ts";
import { orderOf } from "../evidence/findings.ts";
import { askAgain } from "../peers/ask-again.ts";
import { nameToForget } from "../wording/documents.ts";
import { certaintyOf, withNamesMarked } from "../wording/effects.ts";
import { answerFrom } from "./answer.ts";
import { clashesIn, conversationScope, personScope, storable, takeFiles } from "./attachments.ts";
import { find } from "./findings.ts";
import { type Effect, toForget, toKeep } from "./intent.ts";
import { WORDS } from "./words.ts";

/** An answer names this many of the folder's unreadable files; `index` names them all. */
const MAX_FOLDER_WARNINGS = 10;

function warnOfFolder(task: Task, warnings: string[]): void {
  for (const warning of warnings.slice(0, MAX_FOLDER_WARNINGS)) task.warn(warning);
  const more = warnings.length - MAX_FOLDER_WARNINGS;
  if (more > 0) task.warn(`${more} more files cannot be read. \`a2a-team index\` names them.`);
}

/** What the steps of one task share. */
interface Session {
  task: Task;
  library: Library;
  download: Download;
  words: (typeof WORDS)["en"];
  /** The person said no to keeping or forgetting. */
  declined?: boolean;
}

async function isWanted(session: Session, { certainty, files }: Effect, question: string): Promise<boolean> {
  session.declined = certainty !== "ordered" && !(await session.task.approve(question, { files }));
  return !session.declined;
}

async function take({ task, library, download, words }: Session, scope: Scope, files: TaskFile[]): Promise<string[]> {
  task.progress(words.reading);
  const { names, warnings } = await task.step("read", ({ signal }) =>
    takeFiles(library, scope, files, download, signal),
  );
  if (names.length === 0) throw new TeamError("document_unreadable", warnings.join("\n"));
  for (const warning of warnings) task.warn(warning);
  return names;
}

function stored(text: string, names: string[]): Reply {
  return { text, basis: "documents", sources: names.map((file) => ({ file })), attached: { stored: text } };
}

/** A kept file is replaced only if the person says so. Otherwise the new one is kept beside it. */
async function keep(session: Session, files: TaskFile[]): Promise<Reply> {
  const { task, library, words } = session;
  const scope = personScope(task);
  const { held, clashing } = await task.step("compare", () => clashesIn(library.index, scope, files));
  const replaces = clashing.length === 0 || (await task.approve(words.replace(clashing), { files: clashing }));
  const beside = new Set(replaces ? [] : clashing);
  const others = files.filter(({ name }) => !beside.has(name));
  const renamed = withDistinctNames(
    files.filter(({ name }) => beside.has(name)),
    [...held, ...others.map(({ name }) => name)],
  );
  const names = await take(session, scope, [...others, ...renamed]);
  return stored(`${words.indexed(names)} ${words.keptForYou}`, names);
}

/** Removes those of the asker's own files that the message means. Undefined if it means none. */
async function forget(session: Session, scopes: Scope[]): Promise<Reply | undefined> {
  const { task, library, words } = session;
  const order = orderOf(task);
  const held = await task.step("list", async () => {
    const entries = await Promise.all(scopes.map((scope) => library.index.entries(scope)));
    return withNamesMarked(
      order,
      entries.flat().map(({ name }) => name),
    ).named;
  });
  const unknown = held.length === 0 && nameToForget(order);
  if (unknown) return { text: words.notHeld(unknown) };
  const effect = await toForget(task, held);
  if (!effect || !(await isWanted(session, effect, words.forget(effect.files)))) return undefined;
  await task.step("forget", async () => {
    for (const scope of scopes) for (const name of effect.files) await library.index.remove(scope, name);
    await library.index.pruneVectors();
    return null;
  });
  const text = words.forgotten(effect.files);
  return { text, attached: { stored: text } };
}

export function docsAgent(library: Library, download: Download, instruction: string | undefined): Agent {
  return async (task) => {
    const { text } = task.input;
    const files = storable(task.input.files ?? []);
    const words = WORDS[languageOf(text)];
    const session: Session = { task, library, download, words };
    const scope = conversationScope(task);
    const scopes: [Scope, Scope] = [scope, personScope(task)];
    let attached: string[] = [];

    if (files.length > 0) {
      const effect = await toKeep(
        task,
        files.map(({ name }) => name),
      );
      if (effect && (await isWanted(session, effect, words.keep(effect.files)))) {
        const chosen = new Set(effect.files);
        return keep(
          session,
          files.filter(({ name }) => chosen.has(name)),
        );
      }
      const { clashing } = await task.step("compare", () => clashesIn(library.index, scope, files));
      attached = await take(session, scope, files);
      if (clashing.length > 0) task.warn(words.replaced(clashing));
      if (text.trim() === "") return stored(`${words.indexed(attached)} ${words.keptHere}`, attached);
    } else if (task.skill === "index" || text.trim() === "") {
      const hint = "Ask a question, or attach the files to index.";
      throw new TeamError("invalid_params", `The message has no ${task.skill === "index" ? "files" : "text"}.`, {
        hint,
      });
    } else if (!task.hasModel && certaintyOf("keep", orderOf(task)) === "ordered") {
      return askAgain(words.noFiles);
    } else {
      const forgotten = await forget(session, scopes);
      if (forgotten) return forgotten;
    }

    task.progress(words.searching);
    const { folder, findings } = await task.step("search", async ({ signal }) => ({
      folder: await library.refresh(signal),
      findings: await find(library, { text, scopes, attached: attached.map((name) => ({ scope, name })) }, signal),
    }));
    warnOfFolder(task, [...new Set([...(findings.kind === "summary" ? [] : findings.warnings), ...folder])]);
    const answer = await answerFrom(task, findings, instruction);
    // A declined order is no question for the next agent to look up.
    return session.declined && answer.basis === "none" ? { text: words.declined } : answer;
  };
}
