import type { TeamFile } from "../../config/team-file.ts";
import type { Edit } from "../../config/yaml-edit.ts";
import { isObject } from "../../core/json.ts";
import type { Path } from "../../core/schema/problem.ts";
import type { StoredRun } from "../runs/runs.ts";

export type Cause = "check" | "requirement" | "route" | "limit" | "approval" | "unanswered" | "rating";

/** Twice may be chance. */
export const ENOUGH = 3;

export interface Remedy {
  /** What the change is, or without `edits` what a person could do. */
  text: string;
  /** What the team could then do that it cannot do now. */
  allows?: string;
  edits?: (Edit & { file: string })[];
}

export interface Finding {
  summary: string;
  /** The run of each time that it happened. */
  runs: string[];
  /** Absent when it is too rare to act on. */
  remedy?: Remedy | undefined;
}

/** Gives nothing for what today's files have already put right. */
export type Finder = (team: TeamFile, runs: readonly StoredRun[]) => Finding[];

export function groupedBy<T>(items: readonly T[], keyOf: (item: T) => unknown): [T, ...T[]][] {
  const groups = new Map<string, [T, ...T[]]>();
  for (const item of items) {
    const key = JSON.stringify(keyOf(item));
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups.values()];
}

/** As the file has it, so that no variable's value gets into a diff. */
export function writtenAt({ written }: TeamFile, path: Path): unknown {
  return path.reduce<unknown>((value, key) => (isObject(value) ? value[String(key)] : undefined), written);
}

/** Words from a run, as one line that names no variable. */
export function quotable(text: string): string {
  return text
    .replace(/[\s\p{C}]+/gu, " ")
    .replaceAll("${", "$ {")
    .trim();
}
