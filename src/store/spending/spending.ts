/**
 * What the whole team has spent: a row for each model call, open while it is only reserved, and totals that a trigger
 * keeps. It holds names and figures and nobody's text, and is never pruned. The SQL is the same for either database.
 */

import { DAY_MS, dateOf, dayOf, daysOf, type NO_USAGE, type UsageQuery, type UsageRow } from "../../core/task/usage.ts";
import { fromText, toText } from "../text.ts";

type Value = string | number | null;

/** A database that has the tables. Placeholders are `$1` and so on. */
export interface SpendingDatabase {
  readonly schema: string;
  /** An expression for what a person has spent or reserved since a day, which holds until its statement commits. */
  used(person: string, day: string): string;
  read<Row extends object>(sql: string, values: Value[]): Promise<Row[]>;
  write(sql: string, values: Value[]): Promise<unknown>;
  close(): Promise<void>;
}

/** One model call. One that was never sent has no `modelCalls`. */
export interface Entry extends Omit<typeof NO_USAGE, "runs"> {
  id: string;
  person: string;
  at: number;
  agent: string;
  model: string;
  /** 1 for the call by which its run counts for this agent, and for this model. */
  agentRuns: number;
  modelRuns: number;
}

export type Reservation = Pick<Entry, "id" | "person" | "at" | "agent" | "model" | "outputTokens" | "costUsd">;

export interface Balance {
  spentUsd: number;
  heldUsd: number;
  /** When the latest of the open reservations was made. */
  heldAt: number;
  /** The output tokens of the call that was asked about, if it is here. */
  granted: number | null;
}

/** A reservation this old is taken for a call that was cut off, and counts as spent until its run says otherwise. */
const CUT_OFF_MS = 10 * 60_000;

const SPENT = ["modelCalls", "inputTokens", "outputTokens", "costUsd", "estimatedUsd", "unpricedCalls"] as const;
const FIGURES = [...SPENT, "agentRuns", "modelRuns"] as const;
const quoted = (names: readonly string[], prefix = ""): string => names.map((name) => `${prefix}"${name}"`).join(", ");
const COLUMNS = `id, person, at, day, agent, model, open, ${quoted(FIGURES)}`;

export class Spending {
  readonly #db: SpendingDatabase;

  constructor(db: SpendingDatabase) {
    this.#db = db;
  }

  /** Settles a reservation, or adds a call that had none. A call that is settled already stays as it is. */
  async enter(entry: Entry): Promise<void> {
    const changed = ["agent", "model", "open", ...FIGURES];
    const sql = `INSERT INTO ${this.#db.schema}.calls AS calls (${COLUMNS})
      VALUES ($1, $2, $3, $4, $5, $6, 0, ${FIGURES.map((_, index) => `$${index + 7}`).join(", ")})
      ON CONFLICT (id) DO UPDATE SET (${quoted(changed)}) = (${quoted(changed, "excluded.")}) WHERE calls.open = 1`;
    await this.#db.write(sql, [...namesOf(entry), ...FIGURES.map((name) => entry[name])]);
  }

  /** Does nothing if the call is here already, or would take its person past `maxUsd` since `firstDay`. */
  async reserve(call: Reservation, firstDay: number, maxUsd: number): Promise<void> {
    const sql = `INSERT INTO ${this.#db.schema}.calls (${COLUMNS})
      SELECT $1, $2, $3, $4, $5, $6, 1, 1, 0, $7, $8, $8, 0, 0, 0 WHERE ${this.#db.used("$9", "$10")} <= $11
      ON CONFLICT DO NOTHING`;
    // Sums of fractions differ in their last digits, here and in the caller.
    const room = maxUsd - call.costUsd + 1e-10;
    await this.#db.write(sql, [...namesOf(call), call.outputTokens, call.costUsd, toText(call.person), firstDay, room]);
  }

  async balance(person: string, firstDay: number, now: number, call = ""): Promise<Balance> {
    const { schema } = this.#db;
    const sum = (rows: string): string =>
      `(SELECT coalesce(sum("costUsd"), 0) FROM ${schema}.${rows} person = $1 AND day >= $2)`;
    const sql = `SELECT ${sum("totals WHERE")} + ${sum("calls WHERE open = 1 AND at < $3 AND")} AS "spentUsd",
      ${sum("calls WHERE open = 1 AND at >= $3 AND")} AS "heldUsd",
      (SELECT CAST(coalesce(max(at), 0) AS double precision) FROM ${schema}.calls WHERE open = 1 AND person = $1) AS "heldAt",
      (SELECT "outputTokens" FROM ${schema}.calls WHERE id = $4) AS granted`;
    const [balance] = await this.#db.read<Balance>(sql, [toText(person), firstDay, now - CUT_OFF_MS, call]);
    return balance as Balance;
  }

  /**
   * A key may have two rows: its settled calls, and its reservations that were cut off. `runs` counts only what calls
   * reveal: the runs that used a model, and those that reached an agent from another. `RunTable` counts the rest.
   */
  async totals({ by, person, ...span }: UsageQuery): Promise<UsageRow[]> {
    const { schema } = this.#db;
    const runs = by === "agent" || by === "model" ? `sum("${by}Runs")` : "0";
    const filter = `day BETWEEN $1 AND $2 ${person === undefined ? "" : "AND person = $4"}`;
    const select = `SELECT ${by} AS key, ${runs} AS runs, ${SPENT.map((name) => `sum("${name}") AS "${name}"`).join(", ")}`;
    const sql = `${select} FROM ${schema}.totals WHERE ${filter} GROUP BY 1
      UNION ALL ${select} FROM ${schema}.calls WHERE open = 1 AND at < $3 AND ${filter} GROUP BY 1`;
    const values = [...daysOf(span), Date.now() - CUT_OFF_MS, ...(person === undefined ? [] : [toText(person)])];
    const rows = await this.#db.read<UsageRow>(sql, values);
    return rows.map((row) => ({ ...row, key: by === "day" ? dateOf(Number(row.key)) : fromText(row.key) }));
  }

  /** Every settled call, a page at a time. */
  async *entries(): AsyncGenerator<Entry[]> {
    const sql = `SELECT ${COLUMNS} FROM ${this.#db.schema}.calls WHERE id > $1 AND open = 0 ORDER BY id LIMIT 500`;
    const after = (id = ""): Promise<(Entry & { day: number })[]> => this.#db.read(sql, [id]);
    for (let page = await after(); page.length > 0; page = await after(page.at(-1)?.id)) {
      yield page.map((row) => {
        return { ...row, person: fromText(row.person), model: fromText(row.model), at: row.day * DAY_MS };
      });
    }
  }

  close(): Promise<void> {
    return this.#db.close();
  }
}

function namesOf({ id, person, at, agent, model }: Reservation): Value[] {
  return [id, toText(person), at, dayOf(at), agent, toText(model)];
}
