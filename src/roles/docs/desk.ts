/** What one task can see of the library, and what its message points at. */

import type { Task } from "../../core/agent/agent.ts";
import type { Source } from "../../core/agent/content.ts";
import { languageOf } from "../../core/text/language.ts";
import { type Scope, SHARED } from "../../documents/index/entry.ts";
import type { Library } from "../../documents/library.ts";
import type { Question } from "../../documents/search/question.ts";
import type { Found, Ranking } from "../../documents/search/search.ts";
import type { Held, Shelf } from "../../documents/search/shelf.ts";
import { readableBy } from "../permissions/readers.ts";
import { withNamesMarked } from "../wording/effects.ts";
import { conversationScope, personScope } from "./attachments.ts";
import type { Options } from "./options.ts";
import { WORDS, type Words } from "./words.ts";

const PROGRESS_EVERY_MS = 3000;

export class Desk {
  readonly task: Task;
  readonly library: Library;
  readonly options: Options;
  readonly words: Words;
  /** The conversation's, and the person's. */
  readonly scopes: [Scope, Scope];
  /** Gathered inside a step, which returns them so that a replay has them too. */
  readonly warnings = new Set<string>();
  readonly #isReadable: (name: string) => boolean;

  constructor(task: Task, library: Library, options: Options) {
    this.task = task;
    this.library = library;
    this.options = options;
    this.words = WORDS[languageOf(task.input.text)];
    this.scopes = [conversationScope(task), personScope(task)];
    this.#isReadable = readableBy(options.readers, task.groups);
  }

  /** Call it inside a step, since the folder may change between a run and its replay. */
  async shelf(signal: AbortSignal): Promise<Shelf> {
    const { library, task, words } = this;
    let toldAt = Date.now();
    await library.indexer.refresh(signal, ({ done, total }) => {
      if (Date.now() - toldAt < PROGRESS_EVERY_MS) return;
      toldAt = Date.now();
      task.progress(words.indexing(Math.floor((100 * done) / total)));
    });
    if ([...library.indexer.pending].some((name) => library.shows(name, this.#isReadable)))
      this.warnings.add(words.unindexed);
    return library.shelfOf(this.scopes, this.#isReadable);
  }

  async search(shelf: Shelf, question: Question, meant: readonly Held[], signal: AbortSignal): Promise<Ranking> {
    const spending = { signal, meter: this.task.meter };
    const { warnings, ...ranking } = await this.library.search(shelf, question, meant, spending);
    for (const warning of warnings) this.warnings.add(this.words.byWordsAlone(warning));
    return ranking;
  }

  /** Runs `work` as a step, and passes on its warnings. */
  async step<Result>(name: string, work: (shelf: Shelf, signal: AbortSignal) => Promise<Result>): Promise<Result> {
    this.task.progress(this.words.searching);
    const { result, warnings } = await this.task.step(name, async ({ signal }) => ({
      result: await work(await this.shelf(signal), signal),
      warnings: [...this.warnings],
    }));
    for (const warning of warnings) this.task.warn(warning);
    return result as Result;
  }

  /** Those of these names that are the folder's, and the files that they are links to. */
  inFolder(names: readonly (string | undefined)[]): string[] {
    const files = [...new Set(names)].flatMap((name) => this.library.indexer.files.get(name ?? "") ?? []);
    return files.flatMap(({ name, target }) => [name, target]);
  }

  /** The folder's files of which nothing could be read. A warning may reach others, so only those open to everyone. */
  async unreadable(): Promise<string[]> {
    const { library } = this;
    const empty = (await library.index.entries(SHARED)).filter(({ passages, problem }) => passages === 0 && problem);
    const isOpen = readableBy(this.options.readers, []);
    return namesOf(empty).filter((name) => library.indexer.files.has(name) && library.shows(name, isOpen));
  }

  /** This conversation's attachments, or those of them with these names, the latest first. */
  attachmentsOn({ files }: Shelf, names?: readonly string[]): Held[] {
    const named = names && new Set(names);
    return files.filter(({ scope, name }) => scope === this.scopes[0] && (named?.has(name) ?? true));
  }

  /** The files that the message names in full. */
  namedOn({ files }: Shelf): Held[] {
    if (!/\.\w/.test(this.task.input.text)) return [];
    const named = new Set(withNamesMarked(this.task.input.text, namesOf(files)).named);
    const held = files.filter(({ name }) => named.has(name));
    return held.filter(({ scope }) => scope === held[0]?.scope);
  }

  /** What the conversation last asked, and the files that answered it. */
  earlierOn(shelf: Shelf): { text: string; files: Held[] } {
    const turns = this.task.history.slice(-2);
    const cited = turns.at(-1)?.reply?.sources?.map(({ file }) => file) ?? [];
    const asked = turns.map(({ input }) => input.text).reverse();
    return { text: asked.join("\n"), files: shelf.files.filter(({ name }) => cited.includes(name)) };
  }
}

export const namesOf = (files: readonly { name: string }[]): string[] => files.map(({ name }) => name);

export function sourceOf({ file, place }: Pick<Found, "file" | "place">): Source {
  return { file: file.name, sha256: file.digest, ...place };
}
