// CASES and SEED choose how many teams are generated, and which.
import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import type { Agent, Prompt, Task } from "../../src/index.ts";
import { scriptedModel } from "../../src/testing.ts";
import { folder, team } from "../support/teams.ts";
import { auditAt, CLIENTS } from "./audits.ts";

const CASES = Number(process.env.CASES ?? 4);
const SEED = Number(process.env.SEED ?? 1);
const RUNS_OF_A_TEAM = 4;

const AGENTS = ["top", "middle", "leaf"];
const RISKS = ["read", "reversible", "irreversible"];
const VERBS = ["pay", "payroll", "look", "deploy", "redeploy"];

type Rule = { action?: string[]; agent?: string; risk?: string[]; answer: string; by?: string };
type Rules = { rules: Rule[]; otherwise: string; approve: Record<string, { action: string; by?: string }[]> };
type Deed = { kind: "tool" | "flow" | "act" | "step"; verb: string; risk?: string; isWanted: boolean };
type Tree = (Deed | { kind: "call"; isWanted: boolean; below: Tree })[][];
type Numbered = {
  id: number;
  name: string;
  agent: string;
  kind: string;
  risk?: string;
  isWanted: boolean;
  below?: Numbered[][];
};

const sometimes = <T>(value: fc.Arbitrary<T>) => fc.option(value, { nil: undefined, freq: 2 });
const pattern = fc.constantFrom("*", "pay*", "PAY_*", "*deploy*", "deploy*", "l*k_*", "*1", "leaf", "call m*");
const answer = fc.constantFrom("allow", "allow", "ask", "deny");
const by = sometimes(fc.constant("staff"));
const approve = fc.array(fc.record({ action: pattern, by }), { maxLength: 1 });
const rules: fc.Arbitrary<Rules> = fc.record({
  rules: fc.array(
    fc.record({
      action: sometimes(fc.array(pattern, { minLength: 1, maxLength: 2 })),
      agent: sometimes(fc.constantFrom(...AGENTS)),
      risk: sometimes(fc.subarray(RISKS, { minLength: 1 })),
      ...{ answer, by },
    }),
    { maxLength: 5 },
  ),
  otherwise: answer,
  approve: fc.record({ top: approve, middle: approve, leaf: approve }),
});
const isWanted = fc.constantFrom(true, true, true, false);
const deed = fc.record({
  kind: fc.constantFrom("tool", "flow", "act", "step"),
  verb: fc.constantFrom(...VERBS),
  risk: sometimes(fc.constantFrom(...RISKS)),
  isWanted,
});

/** The inner lists run at once, one list after the other. */
function trees(depth: number): fc.Arbitrary<Tree> {
  const node =
    depth > 0 ? fc.oneof(deed, fc.record({ kind: fc.constant("call"), isWanted, below: trees(depth - 1) })) : deed;
  return fc.array(fc.array(node, { minLength: 1, maxLength: 2 }), { minLength: 1, maxLength: 2 });
}

function numbered(tree: Tree, all: Numbered[], depth = 0): Numbered[][] {
  return tree.map((branches) =>
    branches.map((node) => {
      const id = all.length;
      const name = node.kind === "call" ? `call ${AGENTS[depth + 1]}` : `${node.verb}_${id}`;
      const made: Numbered = { ...node, id, name, agent: AGENTS[depth]!, below: undefined };
      all.push(made);
      return Object.assign(made, node.kind === "call" && { below: numbered(node.below, all, depth + 1) });
    }),
  );
}

/** The manual's words, with nothing of the engine. Undefined for what is no action. */
function oracle({ rules, otherwise, approve }: Rules, { agent, name, kind, risk }: Numbered) {
  const isPlain = kind === "step" || kind === "call";
  const names = (glob: string) =>
    [name, name.replace("call ", "")].some((text) => new RegExp(`^${glob.replaceAll("*", ".*")}$`, "i").test(text));
  const own = rules.filter((rule) => (rule.agent ?? agent) === agent);
  const answers: { answer: string; by?: string }[] = approve[agent]!.filter(({ action }) => names(action)).map(
    (entry) => ({ ...entry, answer: "ask" }),
  );
  if (!isPlain || own.some(({ action }) => action?.some(names))) {
    const counted = (!isPlain && risk) || "irreversible";
    const first = own.find((rule) => (rule.action ?? ["*"]).some(names) && (rule.risk ?? RISKS).includes(counted));
    answers.push(first ?? { answer: otherwise });
  }
  const decision = ["deny", "ask", "allow"].find((strict) => answers.some((given) => given.answer === strict));
  return decision && { decision, needsGroup: answers.some((given) => given.answer === "ask" && given.by) };
}

function policyText({ rules, otherwise }: Rules): string {
  const written = rules.map(({ answer, by, ...rule }) => ({
    ...rule,
    ANSWER: answer,
    by: answer === "ask" ? by : undefined,
  }));
  return stringify({ rules: written, default: otherwise }).replaceAll("ANSWER", "then");
}

/** It calls the one tool that it is offered, twice if it is refused. */
const model = {
  ...scriptedModel([]),
  async complete({ tools = [], messages = [] }: Prompt) {
    const results = messages.filter(({ role }) => role === "tool");
    const isDone = results.length > 1 || results[0]?.text === "ran";
    const toolCalls = isDone ? [] : [{ id: `call-${results.length}`, name: tools[0]!.name, input: {} }];
    return { text: isDone ? "Done." : "", toolCalls, truncated: false, tokens: { inputTokens: 1, outputTokens: 1 } };
  },
};

function interpreter(reached: Set<number>, happen: (id: number) => string): Agent {
  function perform(task: Task, { id, name, kind, risk, below }: Numbered): Promise<unknown> {
    reached.add(id);
    const step = (named: string) => task.step(named, async () => happen(id));
    const action = { name, risk: risk as never };
    const tool = { ...action, description: name, input: { type: "object" } };
    if (kind === "call") return task.call(name.slice(5), { text: String(id), data: below as never });
    if (kind === "step") return step(name);
    if (kind === "act") return task.act(action, () => step(name));
    const work = kind === "tool" ? { run: () => happen(id) } : { flow: () => step(name) };
    return task.generate({ text: name, tools: [{ ...tool, ...work }] });
  }
  return async (task) => {
    const { text, data } = task.input;
    if (text !== "go") happen(Number(text));
    for (const branches of data as unknown as Numbered[][]) {
      const refused = (error: any) =>
        ["policy_denied", "not_approved"].includes(error.code) ? null : Promise.reject(error);
      await Promise.all(branches.map((node) => perform(task, node).catch(refused)));
    }
    return "done";
  };
}

const cases = fc.sample(
  fc.record({
    before: rules,
    after: rules,
    runs: fc.array(trees(2), { minLength: RUNS_OF_A_TEAM, maxLength: RUNS_OF_A_TEAM }),
  }),
  { numRuns: CASES, seed: SEED },
);

// Each run goes as far as it can under one set of rules. The team is then started with another, and every question is answered.
test.for(cases)(
  "generated team %# runs nothing that is denied, and its audits miss nothing",
  async ({ before, after, runs }) => {
    const all: Numbered[] = [];
    const programs = runs.map((tree) => numbered(tree, all));
    const reached = new Set<number>();
    const ran = new Map<number, Rules[]>();
    const stateDir = folder();
    async function start(today: Rules) {
      const code = interpreter(reached, (id) => {
        // A callee's function runs again in each replay, and shows only that the call was made.
        if (all[id]!.kind !== "call" || !ran.has(id)) ran.set(id, [...(ran.get(id) ?? []), today]);
        return "ran";
      });
      const members = AGENTS.map((name, depth) => [
        name,
        { code, calls: AGENTS.slice(depth + 1, depth + 2), approve: today.approve[name] },
      ]);
      const settings = { policy: "./policy.yaml", clients: CLIENTS, limits: { model_calls: 0 } };
      return team(Object.fromEntries(members), settings, {
        stateDir,
        model,
        files: { "policy.yaml": policyText(today) },
      });
    }
    const nodeOf = ({ action, details }: { action: string; details?: any }) =>
      all[Number(action.startsWith("call ") ? /\d+/.exec(JSON.stringify(details))?.[0] : action.split("_")[1])]!;

    const first = await start(before);
    const started = await Promise.all(programs.map((data) => first.ask({ text: "go", data: data as never })));
    await first.advance("1s");
    await first.stop();

    const second = await start(after);
    for (let isBusy = true; isBusy; ) {
      isBusy = false;
      await second.advance("1s");
      for (const approval of await second.approvals({ as: "bob" })) {
        isBusy = true;
        // An earlier answer may have woken its task, and a new rule have withdrawn it.
        await second[nodeOf(approval).isWanted ? "approve" : "deny"](approval.id, { as: "bob" }).catch((error) =>
          expect(error.code).toBe("approval_closed"),
        );
      }
      for (const { run } of started) {
        const { question } = await second.result(run);
        if (!question) continue;
        isBusy = true;
        const said = nodeOf({ action: question.text, details: question.details }).isWanted ? "yes" : "no";
        await second.ask(said, { continue: run });
        await second.advance("1s");
      }
    }

    const audits = await Promise.all(started.map(({ run }) => auditAt(second, run)));
    for (const { run } of started) expect(await second.result(run)).toMatchObject({ state: "completed", error: null });
    for (const node of all.filter(({ id }) => reached.has(id))) {
      const decisions = audits.flatMap((audit) => audit.decisions).filter((entry) => nodeOf(entry) === node);
      const approvals = audits.flatMap((audit) => audit.approvals).filter((entry) => nodeOf(entry) === node);
      const [then, ...again] = ran.get(node.id) ?? [];
      const about = JSON.stringify({ node: { ...node, below: undefined }, decisions, approvals });
      expect(again, about).toEqual([]);
      if (!then) {
        const isDenied = [before, after].some((today) => oracle(today, node)?.decision === "deny");
        const isRefused =
          (isDenied && decisions.some(({ decision }) => decision === "deny")) ||
          approvals.some(({ answer }) => answer === "declined");
        expect(isRefused, about).toBe(true);
        continue;
      }
      const due = oracle(then, node);
      if (!due) continue;
      expect(due.decision, about).not.toBe("deny");
      expect(decisions.at(-1), about).toMatchObject({
        agent: node.agent,
        decision: due.decision,
        rule: expect.anything(),
      });
      if (due.decision !== "ask" && approvals.length === 0) continue;
      const approvers = approvals.flatMap(({ answer, person }) => (answer === "approved" ? person : []));
      expect([node.isWanted, approvers], about).toEqual([
        true,
        expect.arrayContaining([due.needsGroup ? "bob" : expect.any(String)]),
      ]);
    }
  },
);
