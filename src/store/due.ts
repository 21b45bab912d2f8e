/** SQL for either store. Neither query reads the rows of tasks that sleep, however many there are. */

import { PRIORITIES } from "../core/task/extension.ts";

const RANKS = PRIORITIES.map((_, rank) => rank).join(", ");

/** Each owner and priority that has work due by `time`, so that one owner's pile cannot crowd out another's task. */
export function linesOf(tasks: string, time: string): string {
  return `SELECT DISTINCT owner AS name, priority AS rank FROM ${tasks} WHERE due_at <= ${time}`;
}

interface LoadQuery {
  /** The tables, each with the index that it is to be read by, where the store needs telling. */
  due: string;
  submitted: string;
  counts: string;
  /** Placeholders. */
  time: string;
  owner: string | undefined;
}

export function loadOf({ due, submitted, counts, time, owner }: LoadQuery): string {
  const owners = owner ?? `SELECT owner FROM ${counts} WHERE state = 'submitted'`;
  return `SELECT CAST(count(holder) AS integer) AS active, CAST(count(*) - count(holder) AS integer) AS waiting,
    (SELECT CAST(count(*) AS integer) FROM ${submitted} WHERE owner IN (${owners}) AND state = 'submitted' AND due_at > ${time}) AS delayed
    FROM ${due} WHERE due_at <= ${time} AND state IN ('submitted', 'working')
    ${owner ? `AND owner = ${owner} AND priority IN (${RANKS})` : ""}`;
}
