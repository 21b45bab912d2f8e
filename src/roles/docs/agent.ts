import type { Agent } from "../../core/agent/agent.ts";
import type { Reply } from "../../core/agent/content.ts";
import type { Download } from "../../core/agent/context.ts";
import { TeamError } from "../../core/errors.ts";
import type { Library } from "../../documents/library.ts";
import { orderOf } from "../evidence/findings.ts";
import { askAgain } from "../peers/ask-again.ts";
import { restrictedTo } from "../permissions/audience.ts";
import { audienceOf } from "../permissions/readers.ts";
import { certaintyOf } from "../wording/effects.ts";
import { storable } from "./attachments.ts";
import { Desk } from "./desk.ts";
import { Keeper } from "./keeping.ts";
import type { Options } from "./options.ts";
import { quotedAnswer } from "./quoted/answer.ts";
import { writtenAnswer } from "./written/answer.ts";

/** The folder's files that an answer cites or names, and those that they are links to. */
function filesBehind({ text, sources = [] }: Reply, { indexer }: Library): string[] {
  const cited = new Set(sources.map(({ file }) => file));
  return [...indexer.files.values()].flatMap(({ name, target }) =>
    cited.has(name) || text.includes(name) ? [name, target] : [],
  );
}

export function docsAgent(library: Library, download: Download, options: Options): Agent {
  return async (task) => {
    const desk = new Desk(task, library, options);
    const keeper = new Keeper(desk, download);
    const files = storable(task.input.files ?? []);
    if (files.length === 0) {
      if (task.skill === "index" || task.input.text.trim() === "") {
        const lacking = task.skill === "index" ? "files" : "text";
        const hint = "Ask a question, or attach the files to index.";
        throw new TeamError("invalid_params", `The message has no ${lacking}.`, { hint });
      }
      if (!task.hasModel && certaintyOf("keep", orderOf(task)) === "ordered") return askAgain(desk.words.noFiles);
    }
    const attached = (await (files.length > 0 ? keeper.receive(files) : keeper.forget())) ?? [];
    if (!Array.isArray(attached)) return attached;

    const answer = (task.hasModel && (await writtenAnswer(desk, attached))) || (await quotedAnswer(desk, attached));
    // A declined order is no question for the next agent to look up.
    if (keeper.declined && answer.basis === "none") return { text: desk.words.declined };
    const unread = answer.basis === "none" ? await desk.unreadable() : [];
    if (unread.length > 0) task.warn(desk.words.unsearched(unread));
    return options.readers ? restrictedTo(answer, audienceOf(options.readers, filesBehind(answer, library))) : answer;
  };
}
