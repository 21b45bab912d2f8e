/** The SQL that both databases' first migration is made of. It is released, and so never changes. */

const FIGURES = "modelCalls inputTokens outputTokens costUsd estimatedUsd unpricedCalls agentRuns modelRuns"
  .split(" ")
  .map((name) => `"${name}"`);

const each = (sql: (figure: string) => string): string => FIGURES.map(sql).join(", ");

/** `prefix` stands before a table's name, and `suffix` after its columns. */
export function tablesIn(prefix: string, suffix: string): string {
  const columns = `person text NOT NULL, day integer NOT NULL, agent text NOT NULL, model text NOT NULL,
    ${each((figure) => `${figure} double precision NOT NULL`)}`;
  return `
  CREATE TABLE ${prefix}calls (id text PRIMARY KEY, at bigint NOT NULL, open integer NOT NULL, ${columns}) ${suffix};
  CREATE INDEX calls_open ON ${prefix}calls (person) WHERE open = 1;
  CREATE TABLE ${prefix}totals (${columns}, PRIMARY KEY (person, day, agent, model)) ${suffix};`;
}

export const IS_SPENT = 'NEW.open = 0 AND NEW."modelCalls" > 0';

export function addToTotals(prefix: string): string {
  return `INSERT INTO ${prefix}totals AS totals VALUES (NEW.person, NEW.day, NEW.agent, NEW.model, ${each((figure) => `NEW.${figure}`)})
    ON CONFLICT (person, day, agent, model) DO UPDATE SET ${each((figure) => `${figure} = totals.${figure} + excluded.${figure}`)};`;
}

export function usedIn(prefix: string, person: string, day: string): string {
  const sum = (rows: string): string =>
    `(SELECT coalesce(sum("costUsd"), 0) FROM ${prefix}${rows} person = ${person} AND day >= ${day})`;
  return `${sum("totals WHERE")} + ${sum("calls WHERE open = 1 AND")}`;
}
