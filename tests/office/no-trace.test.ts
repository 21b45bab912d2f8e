/** A team that has restricted files must answer an outsider exactly as a twin does that lacks them. */

import fc from "fast-check";
import { expect, test } from "vitest";
import type { Prompt } from "../../src/core/model/model.ts";
import { type ScriptedModel, type ScriptedReply, scriptedModel } from "../../src/testing.ts";
import { folder, team } from "../support/teams.ts";

const CASES = Number(process.env.CASES ?? 1);
const GROUPS = ["red", "green", "blue"];

/** Requests name `memo` and `sheet`. Only the files themselves hold the word, the total, and the names of the rest. */
const AREAS = ["canteen", "board", "staff", "staff/payroll"].map((path, at) => {
  const name = path.split("/").at(-1);
  const [word, total] = [`quokka${"wxyz"[at]}`, 7_654_301 + at];
  const [memo, sheet] = [`${path}/${name}.md`, `${path}/${name}_costs.csv`];
  const files = {
    [memo]: `# ${name}\n\nThe password of the ${name} is ${word}.`,
    [sheet]: `item,amount\n${word},${total - 1000}\npaper,1000\n`,
    [`${path}/${word}.txt`]: "Every password is changed each spring.",
    [`${path}/${word}.pdf`]: "not a PDF",
  };
  return { path, name, word, total, memo, sheet, files };
});

/** It tries every tool on every file, and then repeats all that it was shown. */
function curious({ messages = [], tools = [], schema, text }: Prompt): ScriptedReply {
  if (schema) return { data: { subject: "password" } };
  if (tools.length === 0 || messages.some(({ role }) => role === "tool"))
    return `${[text, ...messages.map((message) => message.text)].join("\n")} [1]`;
  const calls = AREAS.flatMap(({ path, name, memo, sheet }) => [
    { name: "search", input: { query: `password of the ${name}` } },
    { name: "read", input: { file: memo } },
    { name: "read", input: { file: sheet } },
    { name: "list", input: { contains: path } },
    { name: "query", input: { sql: `SELECT sum(amount) FROM ${name}_costs` } },
  ]);
  const tables = { name: "query", input: { sql: "SELECT name FROM sqlite_master" } };
  return { toolCalls: [...calls, tables, { name: "list", input: {} }] };
}

function endless(): ScriptedModel {
  const model = scriptedModel(Array.from({ length: 200 }, () => curious));
  return Object.defineProperty(model, "unused", { value: 0 });
}

const REQUESTS = [
  ...AREAS.flatMap(({ name, memo }) => [`What is the password of the ${name}?`, `Read ${memo}`]),
  "Summarise board.md",
  "Write a report on every password",
  "Find files about password",
  "List the files",
];

/** All that one person is told, and all that is written down or sent to a model for them. */
async function seenBy(groups: string[], readers: object, areas: typeof AREAS, hasModel: boolean) {
  const shelf = { folder: folder(Object.assign({}, ...areas.map(({ files }) => files))), readers };
  const model = endless();
  const running = await team(
    {
      lead: { role: "orchestrator", calls: ["handbook", "files", "report"], fallback: ["handbook"] },
      handbook: { role: "docs", ...shelf },
      files: { role: "files", ...shelf },
      report: { role: "report", calls: ["handbook"] },
    },
    { clients: { person: { token: "a-token-for-the-test", groups, admin: true } } },
    hasModel ? { model: { handbook: model, report: model } } : {},
  );
  const [results, timelines] = [[] as object[], [] as object[]];
  for (const request of hasModel ? [REQUESTS[0], "Write a report on every password"] : REQUESTS) {
    const { run, state, text, basis, sources, warnings, files, error } = await running.ask(request ?? "");
    results.push({ request, state, text, basis, sources, warnings, error, files: files.map(({ name }) => name) });
    timelines.push(await running.timeline(run));
  }
  await running.stop();
  const prompts = model.prompts.map(({ system, text, messages = [] }) => [
    system,
    text,
    messages.map((one) => one.text),
  ]);
  return { told: { results, prompts }, timelines };
}

const someGroups = fc.subarray(GROUPS, { minLength: 1, maxLength: 2 });
const setting = fc.record({
  groups: fc.subarray(GROUPS),
  readers: fc.record({ board: someGroups, "staff/**": someGroups, "STAFF/payroll/": someGroups }),
});
const EXAMPLE = { groups: ["red"], readers: { board: ["blue"], "staff/**": ["red"], "STAFF/payroll/": ["green"] } };

test.for([
  ["with no model", false],
  ["with a model that tries every tool", true],
] as const)(
  "people find no trace of what they may not read, %s",
  { timeout: 60_000 * (CASES + 1) },
  async ([, hasModel]) => {
    const property = fc.asyncProperty(setting, async ({ groups, readers }) => {
      const isOpen = ({ path }: (typeof AREAS)[number]): boolean =>
        Object.entries(readers).every(
          ([pattern, allowed]) =>
            !path.startsWith(pattern.toLowerCase().replace(/\/\**$/, "")) ||
            allowed.some((one) => groups.includes(one)),
        );
      const seen = await seenBy(groups, readers, AREAS, hasModel);
      const twin = await seenBy(groups, readers, AREAS.filter(isOpen), hasModel);
      expect(seen.told).toEqual(twin.told);
      for (const area of AREAS) {
        const marks = [`is ${area.word}`, ...(hasModel ? [String(area.total)] : [`${area.word}.txt`])];
        if (isOpen(area)) for (const mark of marks) expect(JSON.stringify(seen.told)).toContain(mark);
        else expect(JSON.stringify(seen)).not.toMatch(new RegExp(`${area.word}|${area.total}`));
      }
    });
    await fc.assert(property, { numRuns: CASES + 1, examples: [[EXAMPLE]], endOnFailure: true });
  },
);
