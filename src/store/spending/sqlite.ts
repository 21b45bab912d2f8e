import { Database, type Migration } from "../sqlite/database.ts";
import { GroupCommit } from "../sqlite/group-commit.ts";
import type { SpendingDatabase } from "./spending.ts";
import { addToTotals, IS_SPENT, tablesIn, usedIn } from "./tables.ts";

/** Append only: a released migration never changes. */
const MIGRATIONS: readonly Migration[] = [
  `${tablesIn("", "WITHOUT ROWID")}
  CREATE TRIGGER added AFTER INSERT ON calls WHEN ${IS_SPENT} BEGIN ${addToTotals("")} END;
  CREATE TRIGGER settled AFTER UPDATE ON calls WHEN ${IS_SPENT} BEGIN ${addToTotals("")} END;`,
];

export function sqliteSpending(path: string): SpendingDatabase {
  const db = new Database(path, MIGRATIONS);
  const commits = new GroupCommit(db);
  return {
    schema: "main",
    used: (person, day) => usedIn("", person, day),
    read: async (sql, values) => db.all(sql.replaceAll("$", "?"), ...values),
    write: (sql, values) => commits.write(() => db.run(sql.replaceAll("$", "?"), ...values)),
    async close() {
      commits.close();
      db.close();
    },
  };
}
