/** A pool of connections to one schema, with its migrations and its errors. */

import pg from "pg";
import { hasCode, TeamError } from "../../core/errors.ts";
import { derivedId } from "../../core/ids.ts";
import { ignore } from "../../core/waiting.ts";
import { causeOf, connectionTo, openingFailure } from "./connection.ts";

const POOL_SIZE = 4;
const QUERY_TIMEOUT_MS = 30_000;
const MAX_IDENTIFIER_BYTES = 63;
const PROGRAM_LIMIT_EXCEEDED = "54000";

/** What runs statements in one schema: the pool, or a migration's transaction. */
export interface Queries {
  /** Quoted, to stand before a table's name. */
  readonly schema: string;
  query<Row extends object>(text: string, values?: unknown[]): Promise<Row[]>;
}

/** SQL, or code where SQL cannot say it. */
type Migration = string | ((db: Queries) => Promise<void>);

/** Given the quoted name of the schema. Migration n is the entry at index n - 1. */
export type Migrations = (schema: string) => readonly Migration[];

/** Such as `a2a:shop:lead`. Postgres would cut a long name short, and so give two agents one schema. */
export function schemaName(...parts: string[]): string {
  const name = ["a2a", ...parts].join(":");
  return Buffer.byteLength(name) <= MAX_IDENTIFIER_BYTES ? name : `a2a:${derivedId(...parts)}`;
}

export class Database implements Queries {
  readonly name: string;
  readonly schema: string;
  readonly #config: pg.ClientConfig;
  readonly #pool: pg.Pool;

  private constructor(connection: pg.ClientConfig, name: string) {
    this.name = name;
    this.schema = pg.escapeIdentifier(name);
    this.#config = { ...connection, application_name: name };
    this.#pool = new pg.Pool({ ...this.#config, max: POOL_SIZE, query_timeout: QUERY_TIMEOUT_MS });
    // The pool drops a broken idle connection by itself, and the next query reports the outage.
    this.#pool.on("error", ignore);
  }

  /** Applies the migrations that the schema lacks. With none, it leaves the schema as it is. */
  static async open(url: string, name: string, migrations?: Migrations): Promise<Database> {
    const db = new Database(await connectionTo(url, "store"), name);
    try {
      if (migrations) await db.#migrate(migrations(db.schema));
      return db;
    } catch (error) {
      await db.close();
      throw openingFailure(url, "store", error);
    }
  }

  /** One statement, which is its own transaction: a process that freezes holds no lock. */
  readonly query = async <Row extends object>(text: string, values: unknown[] = []): Promise<Row[]> => {
    try {
      return (await this.#pool.query<Row>(text, values)).rows;
    } catch (error) {
      if (hasCode(error, PROGRAM_LIMIT_EXCEEDED)) {
        const hint = "Use an id of at most 500 characters.";
        throw new TeamError("limit_exceeded", "An id is too long for the store.", { hint, cause: error });
      }
      throw new TeamError("store_unavailable", `The store cannot be used: ${causeOf(error)}.`, {
        hint: "Try again. Sending the same message id twice starts only one task.",
        transient: true,
        cause: error,
      });
    }
  };

  /** A connection outside the pool, not yet connected. */
  client(): pg.Client {
    return new pg.Client(this.#config).on("error", ignore);
  }

  close(): Promise<void> {
    return this.#pool.end();
  }

  async #migrate(migrations: readonly Migration[]): Promise<void> {
    const client = this.client();
    try {
      await client.connect();
      if ((await this.#version(client, migrations.length)) === migrations.length) return;
      await client.query("BEGIN; SET LOCAL idle_in_transaction_session_timeout = '10s'");
      await client.query("SELECT pg_advisory_xact_lock(hashtext($1))", [this.name]);
      // Read again under the lock, since another process may have migrated meanwhile.
      const version = await this.#version(client, migrations.length);
      if (version === 0) await this.#createSchema(client);
      const query: Queries["query"] = async (sql, values) => (await client.query(sql, values)).rows;
      for (const [index, migration] of migrations.entries()) {
        if (index < version) continue;
        if (typeof migration === "string") await client.query(migration);
        else await migration({ schema: this.schema, query });
        await client.query(`INSERT INTO ${this.schema}.migrations VALUES ($1)`, [index + 1]);
      }
      await client.query("COMMIT");
    } finally {
      await client.end();
    }
  }

  /** A schema that an administrator has made needs no right to create one. */
  async #createSchema(client: pg.Client): Promise<void> {
    const { rowCount } = await client.query("SELECT FROM pg_namespace WHERE nspname = $1", [this.name]);
    if (!rowCount) await client.query(`CREATE SCHEMA ${this.schema}`);
    await client.query(`CREATE TABLE ${this.schema}.migrations (version integer PRIMARY KEY)`);
  }

  async #version(client: pg.Client, known: number): Promise<number> {
    const exists = "SELECT FROM pg_tables WHERE schemaname = $1 AND tablename = 'migrations'";
    if (!(await client.query(exists, [this.name])).rowCount) return 0;
    const { rows } = await client.query<{ max: number }>(`SELECT max(version) FROM ${this.schema}.migrations`);
    const version = rows[0]?.max ?? 0;
    if (version <= known) return version;
    throw new TeamError("store_too_new", `The schema ${this.schema} was written by a newer version of a2a-team.`, {
      hint: "Upgrade a2a-team. The store has not been changed.",
    });
  }
}
