/** The file of cases that `eval` runs. */

import { readFileSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import * as z from "zod";
import { anonymousOf } from "../../config/access-settings.ts";
import { parseInto } from "../../config/problems.ts";
import type { TeamFile } from "../../config/team-file.ts";
import { isServed } from "../../config/topology.ts";
import { parseYaml } from "../../config/yaml-file.ts";
import { BASES } from "../../core/agent/content.ts";
import { messageOf, TeamError } from "../../core/errors.ts";
import type { Json, JsonObject } from "../../core/json.ts";
import { type Path, type Problem, suggest } from "../../core/schema/problem.ts";
import { amount, oneOrMany } from "../../core/schema/values.ts";
import { type TaskState, WIRE_STATES } from "../../core/task/wire.ts";
import { utf8Text } from "../../core/text/encoding.ts";
import { excerpt } from "../../core/text/excerpt.ts";

const word = z.string().min(1);

const json = z.json().transform((value) => value as Json);

const expectation = z.strictObject({
  contains: oneOrMany(z.preprocess((value) => (Number.isSafeInteger(value) ? String(value) : value), word)).optional(),
  source: oneOrMany(word).optional(),
  basis: z.enum(BASES).optional(),
  state: z.enum(Object.keys(WIRE_STATES) as TaskState[]).optional(),
  data: json.optional(),
  agents: oneOrMany(word).optional(),
  tools: z.union([word.transform((name) => [name]), z.array(word)]).optional(),
  review: z.enum(["passed", "rejected", "unchecked", "none"]).optional(),
  max_cost_usd: amount.optional(),
  judge: word.optional(),
});

const turn = z.strictObject({
  text: word.optional(),
  files: oneOrMany(word).optional(),
  data: json.optional(),
  skill: word.optional(),
  attached: z
    .record(z.string(), json)
    .transform((value): JsonObject => value)
    .optional(),
  expect: expectation.optional(),
});

const writtenCase = turn.extend({
  name: word.optional(),
  to: word.optional(),
  as: word.optional(),
  turns: z
    .array(z.union([word.transform((text): Turn => ({ text })), turn]))
    .min(1, "Expected a turn")
    .optional(),
});

const casesFile = z.strictObject({ cases: z.array(writtenCase).min(1, "Expected a case") });

export type Expectation = z.output<typeof expectation>;
export type Turn = z.output<typeof turn>;

export interface Case {
  name: string;
  /** Such as `evals.yaml:3:5`. */
  place: string;
  to: string;
  as: string | undefined;
  /** Their files have whole paths. */
  turns: Turn[];
}

function problemsOf(written: z.output<typeof writtenCase>, team: TeamFile, dir: string): Problem[] {
  const problems: Problem[] = [];
  const known = (path: Path, kind: string, name: string | undefined, names: string[]): void => {
    if (name !== undefined && !names.includes(name))
      problems.push({ path, message: `The team has no ${kind} "${name}". ${suggest(name, names)}`.trim() });
  };
  const { clients = {} } = team.settings;
  const served = [...team.agents].flatMap(([name, agent]) => (isServed(agent) ? name : []));
  known(["to"], "agent", written.to, served);
  known(["as"], "client", written.as, [...Object.keys(clients), ...[anonymousOf(team.settings) || []].flat()]);
  if (written.turns && written.text) problems.push({ path: ["text"], message: "Give `text` or `turns`, not both" });
  const parts = (written.turns ?? []).map((one, index): [Path, Turn] => [["turns", index], one]);
  for (const [path, one] of [[[], written] as [Path, Turn], ...parts]) {
    const isEmpty = (one.text ?? one.files ?? one.data) === undefined && !(one === written && written.turns);
    if (isEmpty) problems.push({ path, message: "There is nothing to send. Give `text`, `files` or `data`" });
    for (const name of one.expect?.agents ?? [])
      known([...path, "expect", "agents"], "agent", name, [...team.agents.keys(), ...team.leftOut]);
    for (const [index, file] of (one.files ?? []).entries()) {
      if (!statSync(resolve(dir, file), { throwIfNoEntry: false })?.isFile())
        problems.push({ path: [...path, "files", index], message: `There is no file ${file} beside the cases` });
    }
  }
  if (written.expect && written.turns?.at(-1)?.expect)
    problems.push({ path: ["expect"], message: "The last turn has its own `expect`. Keep one of the two" });
  return problems;
}

function parseCases(file: string, team: TeamFile): Case[] {
  const dir = dirname(file);
  const { written, errorFor, placeOf } = parseYaml(file, utf8Text(readFileSync(file)));
  const problems: Problem[] = [];
  const { cases = [] } = parseInto(problems, casesFile, written, []) ?? {};
  for (const [index, one] of cases.entries())
    problems.push(...problemsOf(one, team, dir).map((found) => ({ ...found, path: ["cases", index, ...found.path] })));
  if (problems.length > 0) throw errorFor(problems);
  return cases.map(({ name, to = team.entry, as, turns: given = [{}], expect, ...opening }, index) => {
    const turns = given.map((own, place): Turn => {
      const files = [...((place === 0 && opening.files) || []), ...(own.files ?? [])].map((path) => resolve(dir, path));
      return { ...(place === 0 && opening), ...(place === given.length - 1 && { expect }), ...own, files };
    });
    const title = name ?? excerpt(turns[0]?.text ?? `case ${index + 1}`, 70);
    return { name: title, place: placeOf(["cases", index]), to, as, turns };
  });
}

export function readCases(file: string, team: TeamFile): Case[] {
  try {
    return parseCases(file, team);
  } catch (error) {
    const message = error instanceof TeamError ? error.message : `${file} cannot be read: ${messageOf(error)}.`;
    throw new TeamError("cases_invalid", message, {
      hint: "Correct the file of cases. `a2a-team show RUN --case` prints one to start from.",
    });
  }
}
