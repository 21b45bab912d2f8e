import type { Skill } from "../core/agent/agent.ts";
import { TeamError } from "../core/errors.ts";
import { schemaProblem } from "../core/schema/json-schema.ts";
import { callerData } from "../core/task/extension.ts";
import { dataOf } from "../core/task/parts.ts";
import type { Message, Part } from "../core/task/wire.ts";

/** The skill that a message names. An agent with one skill is taken to be asked for that one. */
function skillFor(skills: readonly Skill[], message: Message): Skill | undefined {
  const id = callerData(message).skill;
  if (id === undefined) return skills.length === 1 ? skills[0] : undefined;
  const skill = skills.find((candidate) => candidate.id === id);
  if (skill) return skill;
  throw new TeamError("skill_unknown", `This agent has no skill "${id}".`, {
    hint: `Its skills are: ${skills.map((known) => known.id).join(", ")}.`,
  });
}

/** Checks the data that goes to a skill, or comes from it. A request in words alone that names no skill passes. */
export async function checkSkillData(
  side: "input" | "output",
  skills: readonly Skill[],
  message: Message,
  parts: readonly Part[],
): Promise<void> {
  const skill = skillFor(skills, message);
  const schema = skill?.[side];
  const data = schema && dataOf(parts);
  if (!schema || (data === undefined && callerData(message).skill === undefined)) return;
  const problem = await schemaProblem(schema, data);
  if (!problem) return;
  throw new TeamError(`skill_${side}_invalid`, `The ${side} of the skill "${skill.id}" is not valid: ${problem}`, {
    hint: `The data must fit the skill's ${side} schema, which is in the agent's card.`,
  });
}
