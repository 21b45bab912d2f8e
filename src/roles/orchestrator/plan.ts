/** What a plan is, and what makes one sound. */

import type { TaskFile } from "../../core/agent/content.ts";
import { type Problem, suggest } from "../../core/schema/problem.ts";

export interface PlanStep {
  id: string;
  agent: string;
  instruction: string;
  needs: string[];
  /** Those of the request's files that it gets. */
  files: TaskFile[];
  requirements: string[];
  /** Who is asked next, in order, if the agent finds nothing. */
  fallback: string[];
}

type Outline = Pick<PlanStep, "id" | "agent" | "needs">;

/** The steps that no other builds on, whose results make the answer. */
export function lastSteps<Kind extends Outline>(steps: readonly Kind[]): Kind[] {
  return steps.filter(({ id }) => !steps.some(({ needs }) => needs.includes(id)));
}

/** Each step after those that it needs. One that waits, at any remove, on a cycle is left out. */
export function inOrder<Kind extends Outline>(steps: readonly Kind[]): Kind[] {
  const waiting = new Set(steps);
  const ordered: Kind[] = [];
  for (;;) {
    const next = [...waiting].find(({ needs }) => ![...waiting].some(({ id }) => needs.includes(id)));
    if (!next) return ordered;
    waiting.delete(next);
    ordered.push(next);
  }
}

/** `finished` names the steps of an earlier plan, which this one may build on. */
export function planFaults(
  steps: readonly Outline[],
  agents: readonly string[],
  finished: readonly string[] = [],
): Problem[] {
  const ids = [...finished, ...steps.map(({ id }) => id)];
  const faults: Problem[] = [];
  for (const [index, { id, agent, needs }] of steps.entries()) {
    if (!agents.includes(agent)) {
      const message = `"${agent}" is not among the enabled agents in calls. ${suggest(agent, agents)}`;
      faults.push({ path: [index, "agent"], message });
    }
    if (ids.indexOf(id) < finished.length + index) {
      faults.push({ path: [index], message: `Another step has the id "${id}". Give each its own id` });
    }
    for (const [place, need] of needs.entries()) {
      if (ids.includes(need)) continue;
      faults.push({ path: [index, "needs", place], message: `There is no step "${need}". ${suggest(need, ids)}` });
    }
  }
  const ordered = inOrder(steps);
  const stuck = steps.filter((step) => !ordered.includes(step));
  if (stuck[0] && faults.length === 0) {
    const message = `These steps wait in a cycle and can never start: ${stuck.map(({ id }) => id).join(", ")}`;
    faults.push({ path: [steps.indexOf(stuck[0]), "needs"], message });
  }
  return faults;
}
