/** What a model can do beyond its first prompt. Each tool starts from the asker's shelf. */

import * as z from "zod";
import type { Task } from "../../../core/agent/agent.ts";
import type { Source } from "../../../core/agent/content.ts";
import { problemOf, TeamError } from "../../../core/errors.ts";
import type { Json, JsonObject } from "../../../core/json.ts";
import { excerpt } from "../../../core/text/excerpt.ts";
import { defineTool, type Tool } from "../../../core/tools/tool.ts";
import { ignore } from "../../../core/waiting.ts";
import { sectionNumberOf } from "../../../documents/index/ids.ts";
import { questionOf } from "../../../documents/search/question.ts";
import { rankSections } from "../../../documents/search/sections.ts";
import { type Held, Shelf } from "../../../documents/search/shelf.ts";
import type { QueryResult, SheetFile } from "../../../documents/tables/tables.ts";
import { type Desk, namesOf } from "../desk.ts";
import { numbersFrom, sectionsIn } from "../meant.ts";
import type { Citations } from "./citations.ts";
import { type Excerpt, Excerpts } from "./excerpts.ts";

const FILES_OF_A_LISTING = 100;
const NAMES_SUGGESTED = 10;
const SHEETS_DESCRIBED = 6;
const SECTIONS_READ_AT_ONCE = 40;
const MAX_QUOTED_ROWS = 5;
const MAX_QUOTE_CHARS = 400;

/** What a tool's step found. Its excerpts and sheets get their numbers outside the step. */
type Finding = {
  excerpts?: Excerpt[];
  queried?: Source[];
  tables?: Table[];
  rest?: JsonObject;
  /** The files that `rest` tells of. */
  named?: string[];
};

export type Table = JsonObject & { file: string };

/** Adds the folder's files that it shows anything of. Call it inside the step, since the folder may change. */
export function withSeen<Kind extends Finding>(desk: Desk, finding: Kind): Kind & { seen: string[] } {
  const { excerpts = [], queried = [], tables = [], named = [] } = finding;
  const quoted = excerpts.flatMap(({ source, replacedBy }) => [source.file, replacedBy]);
  const described = [...queried, ...tables].map(({ file }) => file);
  return { ...finding, seen: desk.inFolder([...quoted, ...described, ...named]) };
}

/** An ellipsis stands wherever something is left out, since a figure that is cut short reads as another. */
function resultQuote({ columns, rows }: Omit<QueryResult, "tables">): string {
  const lines = [columns, ...rows.slice(0, MAX_QUOTED_ROWS)].map((cells) => cells.join(" | "));
  return excerpt([...lines, ...(rows.length > MAX_QUOTED_ROWS ? ["…"] : [])].join("\n"), MAX_QUOTE_CHARS);
}

/** A model also names a file as a passage's "from" does, or gives a folder or a part of a name. */
function filesMeantBy(name: string, shelf: Shelf): Held[] {
  const file = shelf.named(name) ?? shelf.files.find((one) => name.startsWith(`${one.name}, `));
  const part = name.normalize().trim().toLowerCase();
  return file ? [file] : shelf.files.filter((one) => one.name.normalize().toLowerCase().includes(part));
}

function noSuchFile(name: string, like: readonly Held[] = []): Finding {
  const names = like.slice(0, NAMES_SUGGESTED).map((file) => file.name);
  const hint = names.length > 0 ? `These names have it: ${names.join(", ")}.` : "`list` gives the names.";
  return { rest: { error: `There is no file ${name}. ${hint}` }, named: names };
}

/** The tables of those of `files` that are sheets. One that cannot be loaded is still found by its rows. */
export async function tablesIn(
  { library }: Desk,
  shelf: Shelf,
  files: readonly Held[],
  signal: AbortSignal,
): Promise<Table[]> {
  const sheets = [...new Set(files)].filter(({ profile }) => profile.isSheet).slice(0, SHEETS_DESCRIBED);
  if (sheets.length === 0) return [];
  const isWanted = ({ digest, name }: SheetFile): boolean =>
    sheets.some((sheet) => sheet.digest === digest && sheet.name === name);
  const tables = await library.tables.describe(library.sheetsOn(shelf), isWanted, signal);
  return tables.map((table) => ({ ...table }));
}

/** Pages rise with sections, so the first section of a page is found by halving. */
async function sectionOfPage(desk: Desk, shelf: Shelf, file: Held, page: number): Promise<number> {
  let [low, high] = [1, (file.profile.sections ?? 0) + 1];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    const [section] = await sectionsIn(desk, shelf, file, [middle]);
    if ((section?.place.page ?? section?.place.slide ?? page) < page) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function toolsOf(desk: Desk, citations: Citations, chars: number): Tool[] {
  let numbered: Promise<unknown> = Promise.resolve();

  /** Calls of one turn run together, and are numbered in their order, so that a replay gives the same numbers. */
  function tool<Input extends z.ZodObject>(
    name: string,
    description: string,
    input: Input,
    find: (input: z.output<Input>, shelf: Shelf, signal: AbortSignal) => Promise<Finding>,
  ): Tool {
    async function flow(given: unknown, task: Task, { id }: { id: string }): Promise<Json> {
      const found = task.step(
        `${name} documents`,
        async ({ signal }) => withSeen(desk, await find(given as z.output<Input>, await desk.shelf(signal), signal)),
        { key: id },
      );
      const result = Promise.all([found, numbered]).then(([finding]) => shown(finding));
      numbered = Promise.allSettled([numbered, result]).then(ignore);
      return result;
    }
    return defineTool({ name, description, input, risk: "read", routine: true, flow });
  }

  function shown({ excerpts, queried, tables = [], rest = {}, seen }: Finding & { seen: string[] }): Json {
    citations.seen.push(...seen);
    return {
      ...(queried && { cite_as: citations.showQuery(queried) }),
      ...rest,
      ...(tables.length > 0 && { tables }),
      ...(excerpts && { passages: citations.show(excerpts) }),
    };
  }

  return [
    tool(
      "search",
      "Finds the pages and sections that hold these words. Use the words that a document would, in its language.",
      z.object({
        query: z.string().min(1),
        file: z.string().optional().describe("Searches this file or folder alone"),
      }),
      async ({ query, file: name }, whole, signal) => {
        const files = name ? filesMeantBy(name, whole) : [];
        if (name && files.length === 0) return noSuchFile(name);
        const ranking = await desk.search(name ? new Shelf(files) : whole, questionOf(query), files, signal);
        const excerpts = new Excerpts(whole, chars);
        const sections = await rankSections(desk.library.index, ranking, []);
        const taken = sections.filter((section) => excerpts.offer(section)).map(({ file }) => file);
        const tables = await tablesIn(desk, whole, taken, signal);
        return { excerpts: [...excerpts.taken.values()], tables };
      },
    ),
    tool(
      "read",
      "Reads a file in order, from its start or from a page. The result's `next` is the `part` with which to go on.",
      z.object({ file: z.string(), page: z.int().min(1).optional(), part: z.int().min(1).optional() }),
      async ({ file: name, page, part }, shelf, signal) => {
        const like = filesMeantBy(name, shelf);
        const [file] = like;
        if (!file || !(shelf.named(name) || name.startsWith(file.name))) return noSuchFile(name, like);
        const first = part ?? (page ? await sectionOfPage(desk, shelf, file, page) : 1);
        const excerpts = new Excerpts(shelf, chars, 1);
        const sections = await sectionsIn(desk, shelf, file, numbersFrom(first, SECTIONS_READ_AT_ONCE));
        const left = sections.find((section) => !excerpts.offer(section));
        const next = left ? Math.max(first + 1, sectionNumberOf(left.id)) : first + SECTIONS_READ_AT_ONCE;
        const parts = file.profile.sections ?? 0;
        const tables = first === 1 ? await tablesIn(desk, shelf, [file], signal) : [];
        const rest = { parts, ...(next <= parts && { next }) };
        return { excerpts: [...excerpts.taken.values()], tables, rest, named: [file.name] };
      },
    ),
    tool(
      "list",
      "Lists the files with their titles and dates, and the tables of the first sheets among them.",
      z.object({
        contains: z.string().optional().describe("A part of the name or title"),
        skip: z.int().min(0).optional(),
      }),
      async ({ contains = "", skip = 0 }, shelf, signal) => {
        const part = contains.normalize().toLowerCase();
        const files = shelf.files
          .filter(({ name, profile }) => `${name.normalize()}\n${profile.title ?? ""}`.toLowerCase().includes(part))
          .sort((a, b) => a.name.localeCompare(b.name, "en"));
        const listed = files.slice(skip, skip + FILES_OF_A_LISTING);
        const rows = listed.map(({ name, edition: { date }, profile: { title, sections = 0 } }) => ({
          name,
          ...(title && { title }),
          ...(date && { date }),
          parts: sections,
        }));
        const tables = await tablesIn(desk, shelf, listed, signal);
        return { tables, rest: { total: files.length, files: rows }, named: namesOf(listed) };
      },
    ),
    tool(
      "query",
      "Runs one SQLite SELECT over every row of the sheets and CSV files. Use it for any count, sum, average or ranking. Dates are ISO text, and percentages are fractions.",
      z.object({ sql: z.string().min(1) }),
      async ({ sql }, shelf, signal) => {
        try {
          const { tables, ...result } = await desk.library.tables.query(desk.library.sheetsOn(shelf), sql, signal);
          const quote = resultQuote(result);
          const queried = tables.map(({ file, sheet }) => ({ file, ...(sheet && { sheet }), query: sql, quote }));
          return { queried, rest: { ...result, notes: tables.flatMap(({ notes = [] }) => notes) } };
        } catch (error) {
          // A model mends its SQL from the message, and the person need not hear of each try.
          if (!(error instanceof TeamError) || signal.aborted) throw error;
          // The message may name any table, or quote a cell.
          return { rest: { error: problemOf(error) }, named: namesOf(desk.library.sheetsOn(shelf)) };
        }
      },
    ),
  ];
}
