import { Database, type Migrations, schemaName } from "../postgres/database.ts";
import type { SpendingDatabase } from "./spending.ts";
import { addToTotals, IS_SPENT, tablesIn, usedIn } from "./tables.ts";

/** Append only: a released migration never changes. */
const MIGRATIONS: Migrations = (schema) => [
  `${tablesIn(`${schema}.`, "")}
  CREATE FUNCTION ${schema}.add_to_totals() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    ${addToTotals(`${schema}.`)}
    RETURN NULL;
  END $$;
  CREATE TRIGGER spent AFTER INSERT OR UPDATE ON ${schema}.calls FOR EACH ROW WHEN (${IS_SPENT})
    EXECUTE FUNCTION ${schema}.add_to_totals();

  -- One person's reservations go in turn. The sum is a statement of its own, and so sees the one that had the lock.
  CREATE FUNCTION ${schema}.used(who text, first_day integer) RETURNS double precision LANGUAGE plpgsql AS $$ BEGIN
    PERFORM pg_advisory_xact_lock(hashtext('a2a:quota'), hashtext(who));
    RETURN ${usedIn(`${schema}.`, "who", "first_day")};
  END $$;`,
];

export async function postgresSpending(url: string, team: string): Promise<SpendingDatabase> {
  // No agent's name has an @.
  const db = await Database.open(url, schemaName(team, "@spending"), MIGRATIONS);
  const { schema, query } = db;
  const used = (person: string, day: string): string => `${schema}.used(${person}, ${day})`;
  return { schema, used, read: query, write: query, close: () => db.close() };
}
