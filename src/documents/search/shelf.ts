/** The documents that exist for one asker, with what is known of each before any of its text is read. */

import type { DocumentIndex } from "../index/document-index.ts";
import { type Entry, type Scope, SHARED } from "../index/entry.ts";
import { documentOf } from "../index/ids.ts";
import { indexTerms } from "../terms.ts";
import { alikeAmong, areVersions, type Edition, editionOf, meantAmong } from "./versions.ts";

export interface Held extends Entry {
  terms: Record<"name" | "title" | "opening", ReadonlySet<string>>;
  /** Its name's letters and digits with nothing between them, since names often leave the spaces out. */
  runTogether: string;
  edition: Edition;
}

export class Shelf {
  /** The asker's own come first. */
  readonly files: readonly Held[];
  readonly scopes: readonly Scope[];
  readonly size: number;
  readonly #byId: ReadonlyMap<number, Held>;
  readonly #versions = new Map<Held, Held[]>();
  #alike: ((file: Held) => Held[]) | undefined;

  constructor(files: readonly Held[]) {
    this.files = files;
    this.scopes = [...new Set(files.map(({ scope }) => scope))];
    this.size = files.reduce((sum, { passages }) => sum + passages, 0);
    this.#byId = new Map(files.map((file) => [file.id, file]));
  }

  /** Undefined for a passage that the asker may not see. */
  fileOf(passageId: number): Held | undefined {
    return this.#byId.get(documentOf(passageId));
  }

  /** The file and its other versions. */
  versionsOf(file: Held): Held[] {
    this.#alike ??= alikeAmong(this.files);
    const versions = this.#versions.get(file) ?? [
      file,
      ...this.#alike(file).filter((other) => areVersions(file, other)),
    ];
    this.#versions.set(file, versions);
    return versions;
  }

  /** Whether, of all its versions, this is the one that the question means. */
  isMeantVersion(file: Held, question: string): boolean {
    return meantAmong(this.versionsOf(file), question) === file;
  }

  /** The names of a file's other versions, and of the one in force if that is among them. */
  otherVersionsOf(file: Held): { versions: string[]; replacedBy: string | undefined } {
    const all = this.versionsOf(file);
    const current = meantAmong(all, "");
    return { versions: all.slice(1).map(({ name }) => name), replacedBy: current === file ? undefined : current?.name };
  }

  /** By its whole name, or else by the end of it in any case, with or without its extension. */
  named(name: string): Held | undefined {
    const end = `/${name.normalize().trim().toLowerCase()}`;
    const ends = (path: string): boolean => `/${path.normalize().toLowerCase()}`.endsWith(end);
    return (
      this.files.find((file) => file.name === name) ??
      this.files.find((file) => ends(file.name) || ends(stemOf(file.name)))
    );
  }
}

const stemOf = (name: string): string => name.replace(/\.\w+$/, "");

function heldOf(entry: Entry): Held {
  const { title = "", opening = "", about = "" } = entry.profile;
  const name = stemOf(entry.name).normalize();
  const words = name.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ");
  return {
    ...entry,
    terms: {
      name: new Set(indexTerms(`${name}\n${words.replaceAll("_", " ")}`)),
      title: new Set(indexTerms(`${title}\n${about}`)),
      opening: new Set(opening.split(" ")),
    },
    runTogether: ` ${name.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " ")} `,
    edition: editionOf(name, entry.profile),
  };
}

/** Gives a scope's readable documents. Those of the folder are kept until any process changes them. */
export function catalogueOf(index: DocumentIndex): (scope: Scope) => Promise<Held[]> {
  let shared = { entries: [] as readonly Entry[], files: [] as Held[] };
  function held(entries: readonly Entry[], known: Held[]): Held[] {
    const byId = new Map(known.map((file) => [file.id, file]));
    return entries.filter(({ passages }) => passages > 0).map((entry) => byId.get(entry.id) ?? heldOf(entry));
  }
  return async (scope) => {
    const entries = await index.entries(scope);
    if (scope !== SHARED) return held(entries, []);
    if (entries !== shared.entries) shared = { entries, files: held(entries, shared.files) };
    return shared.files;
  };
}
