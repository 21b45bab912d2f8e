/** Reads the timeline's notes. Any agent may write any note, so no note's shape is trusted. */

import type { Verdict } from "../../src/core/agent/content.ts";
import { isObject, type JsonObject } from "../../src/core/json.ts";
import type { TimelineEntry } from "../../src/core/task/extension.ts";

interface PlannedStep {
  id: string;
  agent: string;
  instruction: string;
  needs: string[];
}

export interface Draft {
  /** The task whose review it is part of. */
  task: string;
  round: number;
  files: Map<string, string>;
}

export function shown(value: unknown): string {
  return typeof value === "string" ? value : (JSON.stringify(value) ?? "");
}

export function objectsIn(value: unknown): JsonObject[] {
  return Array.isArray(value) ? value.filter(isObject).map((item) => item as JsonObject) : [];
}

function noted(entry: TimelineEntry, kind: string): Record<string, unknown> | undefined {
  return entry.type === "note" && entry.kind === kind && isObject(entry.data) ? entry.data : undefined;
}

export function planOf(entry: TimelineEntry): PlannedStep[] {
  return objectsIn(noted(entry, "plan")?.steps).map(({ id, agent, instruction, needs }) => ({
    id: shown(id),
    agent: shown(agent),
    instruction: shown(instruction),
    needs: Array.isArray(needs) ? needs.map(shown) : [],
  }));
}

export function requirementsOf(entry: TimelineEntry): string[] {
  const requirements = noted(entry, "requirements")?.requirements;
  return Array.isArray(requirements) ? requirements.map(shown) : [];
}

export function draftsOf(timeline: readonly TimelineEntry[]): Draft[] {
  return timeline.flatMap((entry) => {
    const draft = noted(entry, "draft");
    const files = objectsIn(draft?.files).map(({ name, text }) => [shown(name), shown(text)] as const);
    return draft ? [{ task: entry.task, round: Number(draft.round), files: new Map(files) }] : [];
  });
}

/** A note is only an agent's word, so whatever it claims, it never counts as verified. */
export function verdictOf(data: unknown): Verdict | undefined {
  if (!isObject(data)) return undefined;
  const { reviewer, worker, outcome, checks, round } = data;
  if (outcome !== "passed" && outcome !== "rejected" && outcome !== "unchecked") return undefined;
  return {
    reviewer: shown(reviewer),
    worker: shown(worker),
    outcome,
    verified: false,
    checks: objectsIn(checks),
    round: Number(round) || undefined,
  };
}

export function notedVerdicts(timeline: readonly TimelineEntry[]): Verdict[] {
  return timeline.flatMap((entry) => verdictOf(noted(entry, "verdict")) ?? []);
}
