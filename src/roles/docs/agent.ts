import type { Allowed } from "../../access/outbound.ts";
import type { Agent, Task } from "../../core/agent.ts";
import { TeamError } from "../../core/errors.ts";
import { languageOf } from "../../core/language.ts";
import type { Scope } from "../../documents/index/document-index.ts";
import type { Library } from "../../documents/library.ts";
import { answerFrom } from "./answer.ts";
import { conversationScope, personScope, takeFiles } from "./attachments.ts";
import { find } from "./findings.ts";
import { asksToForget, asksToIndex, mentions } from "./intent.ts";
import { WORDS } from "./words.ts";

/** An answer names this many of the folder's unreadable files; `index` names them all. */
const MAX_FOLDER_WARNINGS = 10;

/** Removes the asker's own files that the message names. */
async function forget({ index }: Library, scopes: Scope[], text: string): Promise<string[]> {
  const names: string[] = [];
  for (const scope of scopes) {
    for (const { name } of await index.entries(scope)) {
      if (!mentions(text, name)) continue;
      await index.remove(scope, name);
      names.push(name);
    }
  }
  await index.pruneVectors();
  return names;
}

function warnOfFolder(task: Task, warnings: string[]): void {
  for (const warning of warnings.slice(0, MAX_FOLDER_WARNINGS)) task.warn(warning);
  const more = warnings.length - MAX_FOLDER_WARNINGS;
  if (more > 0) task.warn(`${more} more files cannot be read. \`a2a-team index\` names them.`);
}

export function docsAgent(library: Library, allowed: Allowed, instruction: string | undefined): Agent {
  return async (task) => {
    const { text, files = [] } = task.input;
    const words = WORDS[languageOf(text)];
    const scopes: [Scope, Scope] = [conversationScope(task), personScope(task)];
    const toKeep = task.skill === "index" || asksToIndex(text);
    const scope = scopes[toKeep ? 1 : 0];
    let attached: string[] = [];

    if (files.length > 0) {
      task.progress(words.reading);
      const { names, warnings } = await task.step("read", ({ signal }) =>
        takeFiles(library, scope, files, allowed, signal),
      );
      if (names.length === 0) throw new TeamError("document_unreadable", warnings.join("\n"));
      for (const warning of warnings) task.warn(warning);
      if (toKeep || text.trim() === "")
        return { text: words.indexed(names), basis: "documents", sources: names.map((file) => ({ file })) };
      attached = names;
    } else if (task.skill === "index" || text.trim() === "") {
      const hint = "Ask a question, or attach the files to index.";
      throw new TeamError("invalid_params", `The message has no ${task.skill === "index" ? "files" : "text"}.`, {
        hint,
      });
    } else if (asksToForget(text)) {
      const names = await task.step("forget", () => forget(library, scopes, text));
      if (names.length > 0) return words.forgotten(names);
    }

    task.progress(words.searching);
    const { folder, findings } = await task.step("search", async ({ signal }) => ({
      folder: await library.refresh(signal),
      findings: await find(library, { text, scopes, attached: attached.map((name) => ({ scope, name })) }, signal),
    }));
    warnOfFolder(task, [...new Set([...(findings.kind === "summary" ? [] : findings.warnings), ...folder])]);
    return answerFrom(task, findings, instruction);
  };
}
