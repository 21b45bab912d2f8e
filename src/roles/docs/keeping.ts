/** Takes a message's files into the index, and removes a person's own. */

import type { Reply, TaskFile } from "../../core/agent/content.ts";
import type { Download } from "../../core/agent/context.ts";
import { TeamError } from "../../core/errors.ts";
import type { Scope } from "../../documents/index/entry.ts";
import { withDistinctNames } from "../attachments/distinct-names.ts";
import { orderOf } from "../evidence/findings.ts";
import { nameToForget } from "../wording/documents.ts";
import { withNamesMarked } from "../wording/effects.ts";
import { FORGET, KEEP } from "./actions.ts";
import { clashesIn, type Stored, takeFiles } from "./attachments.ts";
import { type Desk, namesOf } from "./desk.ts";
import { type Effect, toForget, toKeep } from "./intent.ts";

export class Keeper {
  /** The person said no to keeping or forgetting. */
  declined = false;
  readonly #desk: Desk;
  readonly #download: Download;

  constructor(desk: Desk, download: Download) {
    this.#desk = desk;
    this.#download = download;
  }

  /** Indexes the files. Gives a reply if that is all that the message asks, and otherwise their names in the index. */
  async receive(files: TaskFile[]): Promise<Reply | string[]> {
    const { task, library, words, scopes } = this.#desk;
    const effect = await toKeep(task, namesOf(files));
    if (effect && (await this.#isWanted(effect, words.keep(effect.files)))) {
      const chosen = new Set(effect.files);
      return this.#keep(files.filter(({ name }) => chosen.has(name)));
    }
    const { clashing } = await task.step("compare", () => clashesIn(library.index, scopes[0], files));
    const stored = await this.#take(scopes[0], files);
    if (clashing.length > 0) task.warn(words.replaced(clashing));
    return task.input.text.trim() === "" ? this.#indexed(stored, words.keptHere) : stored.map(({ file }) => file);
  }

  /** Removes those of the asker's own files that the message means. Undefined if it means none. */
  async forget(): Promise<Reply | undefined> {
    const { task, library, words, scopes } = this.#desk;
    const order = orderOf(task);
    const own = async () => (await Promise.all(scopes.map((scope) => library.index.entries(scope)))).flat();
    const held = await task.step("list", async () => withNamesMarked(order, namesOf(await own())).named);
    const unknown = held.length === 0 && nameToForget(order);
    if (unknown) return { text: words.notHeld(unknown) };
    const effect = await toForget(task, held);
    if (!effect || !(await this.#isWanted(effect, words.forget(effect.files)))) return undefined;
    const remove = async () => library.remove((await own()).filter(({ name }) => effect.files.includes(name)));
    await task.act({ ...FORGET, details: { files: effect.files } }, () => task.step("forget", remove));
    task.warn(words.stillInRuns);
    const text = words.forgotten(effect.files);
    return { text, attached: { stored: text } };
  }

  async #isWanted({ certainty, files }: Effect, question: string): Promise<boolean> {
    this.declined = certainty !== "ordered" && !(await this.#desk.task.approve(question, { files }));
    return !this.declined;
  }

  async #take(scope: Scope, files: TaskFile[]): Promise<Stored[]> {
    const { task, library, words, options } = this.#desk;
    task.progress(words.reading);
    const { stored, warnings } = await task.step("read", ({ signal }) =>
      takeFiles(library, files, { scope, stamp: task.id, ocr: options.ocr, download: this.#download, words, signal }),
    );
    if (stored.length === 0) throw new TeamError("document_unreadable", warnings.join("\n"));
    for (const warning of warnings) task.warn(warning);
    return stored;
  }

  #indexed(sources: Stored[], forWhom: string): Reply {
    const text = `${this.#desk.words.indexed(sources.map(({ file }) => file))} ${forWhom}`;
    return { text, basis: "documents", sources, attached: { stored: text } };
  }

  /** A kept file is replaced only if the person says so. Otherwise the new one is kept beside it. */
  async #keep(files: TaskFile[]): Promise<Reply> {
    const { task, library, words, scopes } = this.#desk;
    const { held, clashing } = await task.step("compare", () => clashesIn(library.index, scopes[1], files));
    const replaces = clashing.length === 0 || (await task.approve(words.replace(clashing), { files: clashing }));
    const beside = new Set(replaces ? [] : clashing);
    const others = files.filter(({ name }) => !beside.has(name));
    const namesakes = files.filter(({ name }) => beside.has(name));
    const kept = [...others, ...withDistinctNames(namesakes, [...held, ...namesOf(others)])];
    const details = { files: namesOf(kept) };
    const stored = await task.act({ ...KEEP, details }, () => this.#take(scopes[1], kept));
    return this.#indexed(stored, words.keptForYou);
  }
}
