/** One agent's runs, which are the tasks that clients began, across all owners. The SQL is for either store. */

import type { Rating } from "../core/task/rating.ts";
import { daysOf, type Span } from "../core/task/usage.ts";
import type { TaskState } from "../core/task/wire.ts";
import { RATINGS_SPACE } from "./ratings.ts";
import type { Store, TaskRow } from "./store.ts";
import { fromText, toText } from "./text.ts";

const PAGE = 200;
const SKEW_MS = 3_600_000;

/** Marks an answer that found nothing. The commits that hold it have an index of their own. */
export const UNANSWERED = '"basis":"none"';

/** The span is that in which a run began. */
export interface RunFilter extends Span {
  owner?: string | undefined;
  state?: TaskState | undefined;
  /** The id of the last run of the page before. */
  before?: string | undefined;
  rated?: Rating["rating"] | undefined;
  /** Text that the stored JSON of its events must hold. It is a cheap first filter, and may match too much. */
  mentions?: string | undefined;
}

export interface RunTable {
  /** The latest begun first. */
  find(filter: RunFilter, limit: number): Promise<TaskRow[]>;
  /** How many have begun on those days, those that are gone included. */
  count(
    by: "owner" | "day",
    filter: Pick<RunFilter, "since" | "until" | "owner">,
  ): Promise<{ key: string; runs: number }[]>;
}

type Value = string | number;

/** What differs between the stores. Placeholders are `$1` and so on. */
interface Dialect {
  schema: string;
  /** Conditions on a task's commits. */
  unanswered: string;
  mentions(text: string): string;
  tasks(where: string, values: Value[]): Promise<TaskRow[]>;
  query<Row extends object>(sql: string, values: Value[]): Promise<Row[]>;
}

/** Ids begin with their time, so this bound lets their index serve. An hour of slack covers an id made before its row. */
function lowestId(createdAt: number): string {
  const hex = Math.max(0, createdAt - SKEW_MS).toString(16);
  return hex.padStart(12, "0").slice(0, 8);
}

export function runTable({ schema, ...dialect }: Dialect): RunTable {
  return {
    find({ owner, state, since, until, before, rated, mentions }, limit) {
      const values: Value[] = [];
      const bind = (value: Value): string => `$${values.push(typeof value === "string" ? toText(value) : value)}`;
      const terms = [owner === undefined ? "substr(owner, 1, 7) = 'client:'" : `owner = ${bind(owner)}`];
      if (state) terms.push(`state = ${bind(state)}`);
      // Naming the owners lets the index of states serve. Most runs are completed, and those need none.
      if (state && state !== "completed")
        terms.push(`owner IN (SELECT owner FROM ${schema}.counts WHERE state = ${bind(state)})`);
      if (since !== undefined) terms.push(`id >= ${bind(lowestId(since))}`, `created_at >= ${bind(since)}`);
      if (until !== undefined)
        terms.push(`id < ${bind(lowestId(until + 2 * SKEW_MS))}`, `created_at <= ${bind(until)}`);
      if (before) terms.push(`id < ${bind(before)}`);
      if (mentions) terms.push(mentions === UNANSWERED ? dialect.unanswered : dialect.mentions(bind(mentions)));
      const ratings = `SELECT key FROM ${schema}.records WHERE space = '${RATINGS_SPACE}'`;
      if (rated) terms.push(`id IN (${ratings} AND value LIKE ${bind(`{"rating":"${rated}"%`)})`);
      return dialect.tasks(`${terms.join(" AND ")} ORDER BY id DESC LIMIT ${bind(limit)}`, values);
    },
    async count(by, { owner, ...span }) {
      const sql = `SELECT CAST(${by} AS text) AS key, CAST(sum(count) AS double precision) AS runs FROM ${schema}.run_counts
        WHERE day BETWEEN $1 AND $2 ${owner === undefined ? "" : "AND owner = $3"} GROUP BY ${by}`;
      const values = [...daysOf(span), ...(owner === undefined ? [] : [toText(owner)])];
      const counts = await dialect.query<{ key: string; runs: number }>(sql, values);
      return counts.map(({ key, runs }) => ({ key: fromText(key), runs }));
    },
  };
}

/** All that match, a page at a time. */
export async function* runsOf({ runs }: Store, filter: RunFilter): AsyncGenerator<TaskRow[]> {
  for (let { before } = filter; ; ) {
    const page = await runs.find({ ...filter, before }, PAGE);
    if (page.length > 0) yield page;
    if (page.length < PAGE) return;
    before = page.at(-1)?.id;
  }
}
