/** The one engine behind `policy` and `approve`. */

import { type ActionKind, DECISIONS, type Risk, type Ruling, riskOf } from "./action.ts";

/** A condition that is absent holds for every action. */
export interface Rule {
  actions?: readonly string[] | undefined;
  risks?: readonly Risk[] | undefined;
  sparesRoutine?: boolean | undefined;
  decision: Ruling["decision"];
  by?: string | undefined;
  place: string;
  text: string;
}

/** One agent's rules. The policy is one list, and each entry of its `approve` is a list of its own. */
export type RuleLists = readonly (readonly Rule[])[];

function folded(text: string): string {
  return text.normalize().toLowerCase();
}

/** `*` stands for any text, slashes included. A model may choose the name, so nothing here backtracks. */
export function matches(pattern: string, name: string): boolean {
  const [first = "", ...inner] = folded(pattern).split("*");
  const last = inner.pop();
  const text = folded(name);
  if (last === undefined) return text === first;
  let at = first.length;
  for (const piece of inner) {
    const found = text.indexOf(piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return text.startsWith(first) && text.endsWith(last) && at <= text.length - last.length;
}

/**
 * In each list the first rule that matches answers, and the strictest answer wins. Undefined if none answers.
 * With `ifNamed`, as for a step or a call, a list answers only if one of its rules names the action.
 */
export function decide(lists: RuleLists, action: ActionKind, { ifNamed = false } = {}): Ruling | undefined {
  const { name, aliases = [] } = action;
  const risk = riskOf(action);
  const names = ({ actions = [] }: Rule): boolean =>
    actions.some((pattern) => [name, ...aliases].some((known) => matches(pattern, known)));
  const fits = (rule: Rule): boolean =>
    !(action.routine && rule.sparesRoutine) && (!rule.actions || names(rule)) && (rule.risks?.includes(risk) ?? true);
  const answers = lists.flatMap((rules) => (ifNamed && !rules.some(names) ? [] : (rules.find(fits) ?? [])));
  // A group's yes counts for more than the person's own.
  const strictness = ({ decision, by }: Rule): number => 2 * DECISIONS.indexOf(decision) + (by ? 1 : 0);
  const [strictest] = answers.toSorted((a, b) => strictness(b) - strictness(a));
  if (!strictest) return undefined;
  const { decision, place, text } = strictest;
  const by = decision === "ask" ? [...new Set(answers.flatMap((rule) => rule.by ?? []))] : [];
  return { decision, by, rule: { place, text } };
}
