/** The policy file, and each agent's rules. */

import { basename, resolve } from "node:path";
import * as z from "zod";
import { TeamError } from "../core/errors.ts";
import { isObject } from "../core/json.ts";
import { DECISIONS, RISKS } from "../core/policy/action.ts";
import type { Rule, RuleLists } from "../core/policy/rules.ts";
import type { Path, Problem } from "../core/schema/problem.ts";
import { name, oneOrMany } from "../core/schema/values.ts";
import { knownGroups, unknownGroupHint } from "./groups.ts";
import { parseInto } from "./problems.ts";
import type { TeamFile } from "./team-file.ts";
import { parseYaml, readYamlText } from "./yaml-file.ts";

export type PolicyRule = Rule & { agents?: readonly string[] | undefined };

export interface Policy {
  path: string;
  /** The last is its `default`. */
  rules: PolicyRule[];
}

const MAX_RULES = 1000;

// A rule that reads as a shell's glob and matches nothing would let through what it seems to stop.
const pattern = z
  .string()
  .min(1)
  .refine((text) => !/\{.*[,}]|^!/.test(text), "Only * is special in an action. For several, give a list");
const decision = z.enum(DECISIONS, `Expected one of ${DECISIONS.join(", ")}`);
const by = z.string().min(1).optional();

const policyFile = z.strictObject({
  rules: z
    .array(
      z.strictObject({
        action: oneOrMany(pattern).optional(),
        agent: oneOrMany(name).optional(),
        risk: oneOrMany(z.string().pipe(z.enum(RISKS))).optional(),
        // biome-ignore lint/suspicious/noThenProperty: the file's own word, and this object is never awaited
        then: decision,
        by,
      }),
    )
    .max(MAX_RULES, `Expected at most ${MAX_RULES} rules`)
    .default([]),
  default: decision.default("ask"),
  by,
});

/** As it could be written, on one line. */
function ruleText(keys: Record<string, string | readonly string[] | undefined>): string {
  const shown = (values: string[]): string => (values.length === 1 ? values.join() : `[${values.join(", ")}]`);
  return Object.entries(keys)
    .flatMap(([key, value]) => (value === undefined ? [] : `${key}: ${shown([value].flat())}`))
    .join(", ");
}

/** Without the folder and the column, since callers see it. */
function lineOf(place: string): string {
  return basename(place).replace(/:\d+$/, "");
}

type Team = Pick<TeamFile, "dir" | "settings" | "agents" | "errorFor">;

function readText({ errorFor }: Team, path: string, given: string): string {
  return readYamlText(path, (isMissing, cause) => {
    const message = isMissing ? `There is no file ${given} beside the team file` : `${given} cannot be read: ${cause}`;
    return errorFor([{ path: ["policy"], message }]);
  });
}

/** `shownAs` is the file's path as an error gives it. */
export function readPolicy(team: Team, given: string, shownAs: string, texts?: ReadonlyMap<string, string>): Policy {
  const path = resolve(team.dir, given);
  const source = texts?.get(path) ?? readText(team, path, given);
  const { document, written, errorFor, placeOf } = parseYaml(shownAs, source, "policy");
  if (!isObject(written)) {
    const found = written === null ? "The policy is empty" : "Expected a mapping";
    throw errorFor([{ path: [], message: `${found}. Give it \`rules\`, or a line such as \`default: ask\`` }]);
  }
  const problems: Problem[] = [];
  const policy = parseInto(problems, policyFile, written, []);
  if (!policy) throw errorFor(problems);
  const groups = knownGroups(team.settings);
  const checked = (at: Path, rule: Omit<PolicyRule, "place">): PolicyRule => {
    // An exported slice knows only the groups that matter to its own agent.
    const isHere = rule.agents?.some((agent) => team.agents.has(agent) && !team.agents.get(agent)?.elsewhere) ?? true;
    if (rule.by && rule.decision !== "ask") {
      problems.push({ path: [...at, "by"], message: "`by` stands only beside `ask`", onKey: true });
    } else if (rule.by && isHere && groups && !groups.includes(rule.by)) {
      const message = `There is no group "${rule.by}". ${unknownGroupHint(rule.by, groups)}`;
      problems.push({ path: [...at, "by"], message });
    }
    const own = at.length > 0 ? at : ["default"];
    return { ...rule, place: document.hasIn(own) ? lineOf(placeOf(own)) : basename(path) };
  };
  const rules = policy.rules.map((rule, index) => {
    const { action: actions, agent: agents, risk: risks, then: decision, by } = rule;
    return checked(["rules", index], { actions, agents, risks, decision, by, text: ruleText(rule) });
  });
  const text = ruleText({ default: policy.default, by: policy.by });
  rules.push(checked([], { decision: policy.default, by: policy.by, text }));
  if (problems.length > 0) throw errorFor(problems);
  return { path, rules };
}

/** For a command that starts no agent, and so goes on past a mistake. Should one start all the same, it does nothing. */
export function brokenPolicy(path: string, error: unknown): Policy {
  if (!(error instanceof TeamError)) throw error;
  return { path, rules: [{ decision: "deny", place: basename(path), text: error.message }] };
}

export function rulesOf({ policy, agents, placeOf }: TeamFile, agent: string): RuleLists {
  const own = policy?.rules.flatMap(({ agents: named, ...rule }) => ((named?.includes(agent) ?? true) ? rule : []));
  const approvals = (agents.get(agent)?.approve ?? []).map(({ action, by }, index): Rule[] => {
    const place = lineOf(placeOf(["agents", agent, "approve", index]));
    return [
      {
        actions: [action],
        sparesRoutine: action.includes("*"),
        decision: "ask",
        by,
        place,
        text: ruleText({ approve: action, by }),
      },
    ];
  });
  return own ? [own, ...approvals] : approvals;
}
