/** The tags by which a card says what part its agent can take in a plan. Any agent may declare them. */

import type { Skill } from "../../core/agent/agent.ts";

export type Ability = "documents" | "web-search" | "files" | "report";

const PREFIX = "a2a-team:";

export function abilityTag(ability: Ability): string {
  return `${PREFIX}${ability}`;
}

export function isAbilityTag(tag: string): boolean {
  return tag.startsWith(PREFIX);
}

export function can(card: { skills: readonly Skill[] } | undefined, ability: Ability): boolean {
  return card?.skills.some(({ tags }) => tags.includes(abilityTag(ability))) ?? false;
}

/** A team file's `skills` reword a card. What the agent can do stays the same, so those tags move to the first skill. */
export function keepingAbilities<Kind extends Partial<Skill>>(
  reworded: readonly Kind[] | undefined,
  own: readonly Kind[] | undefined,
): Kind[] | undefined {
  const [first, ...rest] = reworded ?? [];
  const abilities = own?.flatMap(({ tags = [] }) => tags.filter(isAbilityTag)) ?? [];
  if (abilities.length === 0) return (reworded ?? own)?.slice();
  return first ? [{ ...first, tags: [...new Set([...(first.tags ?? []), ...abilities])] }, ...rest] : own?.slice();
}
