/** Reads the timeline's notes. Any agent may write any note, so no note's shape is trusted. */

import type { Verdict } from "../agent/content.ts";
import { isObject, type JsonObject } from "../json.ts";
import type { TimelineEntry } from "./extension.ts";

interface PlannedStep {
  id: string;
  agent: string;
  instruction: string;
  needs: string[];
}

export function shown(value: unknown): string {
  return typeof value === "string" ? value : (JSON.stringify(value) ?? "");
}

export function objectsIn(value: unknown): JsonObject[] {
  return Array.isArray(value) ? value.filter(isObject).map((item) => item as JsonObject) : [];
}

export function noted(entry: TimelineEntry, kind: string): JsonObject | undefined {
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

/** A note is only an agent's word, so whatever it claims, it never counts as verified. */
export function verdictOf(data: unknown): Verdict | undefined {
  if (!isObject(data)) return undefined;
  const { reviewer, worker, outcome, checks, round, change } = data;
  if (outcome !== "passed" && outcome !== "rejected" && outcome !== "unchecked") return undefined;
  return {
    reviewer: shown(reviewer),
    worker: shown(worker),
    outcome,
    verified: false,
    checks: objectsIn(checks),
    round: Number(round) || undefined,
    ...(isObject(change) && { change: { base: shown(change.base), tree: shown(change.tree) } }),
  };
}

export function notedVerdicts(timeline: readonly TimelineEntry[]): Verdict[] {
  return timeline.flatMap((entry) => verdictOf(noted(entry, "verdict")) ?? []);
}
