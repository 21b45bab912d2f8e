/** The rules of a policy that can never match. */

import { type ActionKind, RISKS } from "../core/policy/action.ts";
import { decide, matches } from "../core/policy/rules.ts";
import { suggest } from "../core/schema/problem.ts";
import type { Policy, PolicyRule } from "./policy.ts";

/**
 * The earlier rules that between them take all that this one could match, or none if something is left for it.
 * A pattern takes all that another does if it matches that one's text, since only its own `*` can match a `*`.
 */
function shadowsOf(rule: PolicyRule, earlier: readonly PolicyRule[], team: readonly string[]): PolicyRule[] {
  const shadows = new Set<PolicyRule>();
  for (const pattern of rule.actions ?? ["*"]) {
    const wider = earlier.filter(({ actions = ["*"] }) => actions.some((other) => matches(other, pattern)));
    for (const agent of rule.agents ?? team) {
      for (const risk of rule.risks ?? RISKS) {
        const first = wider.find(({ agents = team, risks = RISKS }) => agents.includes(agent) && risks.includes(risk));
        if (!first) return [];
        shadows.add(first);
      }
    }
  }
  return [...shadows];
}

/** `team` has the names of all agents, those that are left out too. */
export function idleRules({ rules }: Policy, team: readonly string[]): string[] {
  return rules.slice(0, -1).flatMap((rule, index) => {
    const never = `${rule.place}: the rule { ${rule.text} } can never match`;
    const unknown = rule.agents?.filter((agent) => !team.includes(agent)) ?? [];
    if (unknown.length > 0)
      return unknown.map((agent) => `${never} "${agent}", which is no agent. ${suggest(agent, team)}`);
    const places = shadowsOf(rule, rules.slice(0, index), team).map(({ place }) => place);
    if (places.length === 0) return [];
    return `${never}, since ${places.join(" and ")} ${places.length === 1 ? "decides" : "decide"} first. Move it up, or remove it.`;
  });
}

/**
 * The rules that miss the action which they seem meant for, by what each agent declares. Such a rule could still
 * match a step, so its text alone does not show this.
 */
export function missedRules(
  { rules }: Policy,
  declared: ReadonlyMap<string, readonly ActionKind[]>,
  team: readonly string[],
): string[] {
  return rules.flatMap((rule, index) => {
    const earlier = rules.slice(0, index);
    if (!rule.actions || shadowsOf(rule, earlier, team).length > 0) return [];
    const own = [...declared].filter(([agent]) => rule.agents?.includes(agent) ?? true);
    const it = `${rule.place}: the rule { ${rule.text} }`;
    const names = [...team, ...own.flatMap(([, all]) => all.flatMap(({ name, aliases = [] }) => [name, ...aliases]))];
    const misspelt = rule.actions.flatMap((pattern) => {
      const isKnown =
        pattern.includes("*") || names.some((name) => matches(pattern, name) || matches(`${name} *`, pattern));
      const near = isKnown ? "" : suggest(pattern, names);
      return near.endsWith("?") ? `${it} names "${pattern}", which no agent declares. ${near}` : [];
    });
    const firsts = own.flatMap(([agent, all]) => {
      const before = earlier.filter(({ agents }) => agents?.includes(agent) ?? true);
      return all.flatMap((action) => (decide([[rule]], action) ? { action, first: decide([before], action) } : []));
    });
    const lost = firsts.every(({ first }) => first) && firsts.find(({ first }) => first?.decision !== rule.decision);
    if (!lost) return misspelt;
    return [
      ...misspelt,
      `${it} does not decide ${lost.action.name}, since ${lost.first?.rule.place} decides first. Move it up, or remove it.`,
    ];
  });
}
