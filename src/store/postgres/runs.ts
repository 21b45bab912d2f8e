import { type RunTable, runTable, UNANSWERED } from "../runs.ts";
import { toText } from "../text.ts";
import type { Queries } from "./database.ts";
import { PACKED, type Packed, unpack } from "./task-rows.ts";

export interface PostgresRuns extends RunTable {
  /** Raises a day's count to that of another store, which also has the runs that were removed there. */
  adoptCount(owner: string, day: number, count: number): Promise<unknown>;
}

export function postgresRuns({ schema, query }: Queries): PostgresRuns {
  const raise = `INSERT INTO ${schema}.run_counts AS counts
    SELECT $1::text, $2::integer, 0, greatest(0, $3::bigint - coalesce(sum(count), 0)) FROM ${schema}.run_counts WHERE owner = $1 AND day = $2
    ON CONFLICT (owner, day, shard) DO UPDATE SET count = counts.count + excluded.count`;
  const table = runTable({
    schema,
    unanswered: `num = ANY(ARRAY(SELECT task FROM ${schema}.commits WHERE strpos(events, '${UNANSWERED}') > 0))`,
    // With OFFSET it looks at one task's commits at a time, and stops when the page is full.
    mentions: (text) =>
      `EXISTS (SELECT FROM ${schema}.commits WHERE task = num AND strpos(events, ${text}) > 0 OFFSET 0)`,
    tasks: async (where, values) =>
      (await query<Packed>(`SELECT ${PACKED} FROM ${schema}.tasks WHERE ${where}`, values)).map(unpack),
    query,
  });
  return { ...table, adoptCount: (owner, day, count) => query(raise, [toText(owner), day, count]) };
}

/** Released, and so never changed. */
export function runsMigration(schema: string): string {
  const count = (tasks: string): string => `INSERT INTO ${schema}.run_counts AS counts
    SELECT owner, created_at / 86400000, pg_backend_pid() % 16, count(*) FROM ${tasks} WHERE owner LIKE 'client:%'
    GROUP BY 1, 2 ORDER BY 1, 2 ON CONFLICT (owner, day, shard) DO UPDATE SET count = counts.count + excluded.count;`;
  return `
  CREATE TABLE ${schema}.run_counts (
    owner text COLLATE "C" NOT NULL,
    day integer NOT NULL,
    shard integer NOT NULL,
    count bigint NOT NULL,
    PRIMARY KEY (owner, day, shard)
  ) WITH (fillfactor = 70);
  CREATE FUNCTION ${schema}.tally_runs() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    ${count("added")}
    RETURN NULL;
  END $$;
  CREATE TRIGGER tally_runs AFTER INSERT ON ${schema}.tasks REFERENCING NEW TABLE AS added
    FOR EACH STATEMENT EXECUTE FUNCTION ${schema}.tally_runs();
  ${count(`${schema}.tasks`)}
  INSERT INTO ${schema}.records (space, key, value) SELECT 'spending', 'unentered', '' FROM ${schema}.run_counts LIMIT 1;
  CREATE INDEX ON ${schema}.commits (task) WHERE strpos(events, '"basis":"none"') > 0;`;
}
