import { Database } from "./database.ts";
import { MIGRATIONS } from "./migrations.ts";

/** Through SQLite, since a process that reads the file in any other way loses its locks on it. */
export function copyStoreFile(from: string, to: string): void {
  const db = new Database(from, MIGRATIONS);
  try {
    db.run("VACUUM INTO ?", to);
  } finally {
    db.close();
  }
}
