import { type Agent, handoff, handoffTargets } from "a2a-team";

const desk: Agent = (task) => {
  const request = task.input.text.toLowerCase();
  for (const { name, skills } of handoffTargets(task)) {
    const tag = skills.flatMap((skill) => skill.tags).find((word) => request.includes(word.toLowerCase()));
    if (tag) return handoff(task, name, { reason: `its card has the tag "${tag}"` });
  }
  return handoff(task, "writer", { reason: "no card has a tag of this request" });
};

export default desk;
