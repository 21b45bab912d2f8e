/** One agent's runs, which are the tasks that clients began, across all owners. The SQL is for either store. */

import type { Rating } from "../core/task/rating.ts";
import type { TaskState } from "../core/task/wire.ts";
import { RATINGS_SPACE } from "./ratings.ts";
import type { Store, TaskRow } from "./store.ts";
import { fromText, toText } from "./text.ts";

const PAGE = 200;

/** Marks an answer that found nothing. The commits that hold it have an index of their own. */
export const UNANSWERED = '"basis":"none"';

export interface RunFilter {
  owner?: string | undefined;
  state?: TaskState | undefined;
  /** Begun at this time or later. */
  since?: number | undefined;
  /** The id of the last run of the page before. */
  before?: string | undefined;
  rated?: Rating["rating"] | undefined;
  /** Text that the stored JSON of its events must hold. It is a cheap first filter, and may match too much. */
  mentions?: string | undefined;
}

export interface RunTable {
  /** The latest begun first. */
  find(filter: RunFilter, limit: number): Promise<TaskRow[]>;
  /** How many have begun since that day, those that are gone included. */
  count(by: "owner" | "day", firstDay: number, owner?: string): Promise<{ key: string; runs: number }[]>;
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
  const hex = Math.max(0, createdAt - 3_600_000).toString(16);
  return hex.padStart(12, "0").slice(0, 8);
}

export function runTable({ schema, ...dialect }: Dialect): RunTable {
  return {
    find({ owner, state, since, before, rated, mentions }, limit) {
      const values: Value[] = [];
      const bind = (value: Value): string => `$${values.push(typeof value === "string" ? toText(value) : value)}`;
      const terms = [owner === undefined ? "substr(owner, 1, 7) = 'client:'" : `owner = ${bind(owner)}`];
      if (state) terms.push(`state = ${bind(state)}`);
      // Naming the owners lets the index of states serve. Most runs are completed, and those need none.
      if (state && state !== "completed")
        terms.push(`owner IN (SELECT owner FROM ${schema}.counts WHERE state = ${bind(state)})`);
      if (since !== undefined) terms.push(`id >= ${bind(lowestId(since))}`, `created_at >= ${bind(since)}`);
      if (before) terms.push(`id < ${bind(before)}`);
      if (mentions) terms.push(mentions === UNANSWERED ? dialect.unanswered : dialect.mentions(bind(mentions)));
      const ratings = `SELECT key FROM ${schema}.records WHERE space = '${RATINGS_SPACE}'`;
      if (rated) terms.push(`id IN (${ratings} AND value LIKE ${bind(`{"rating":"${rated}"%`)})`);
      return dialect.tasks(`${terms.join(" AND ")} ORDER BY id DESC LIMIT ${bind(limit)}`, values);
    },
    async count(by, firstDay, owner) {
      const sql = `SELECT CAST(${by} AS text) AS key, CAST(sum(count) AS double precision) AS runs FROM ${schema}.run_counts
        WHERE day >= $1 ${owner === undefined ? "" : "AND owner = $2"} GROUP BY ${by}`;
      const values = owner === undefined ? [firstDay] : [firstDay, toText(owner)];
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
