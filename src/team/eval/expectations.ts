/** Compares what a run did with what its case expects. */

import { type Source, sourceLabel } from "../../core/agent/content.ts";
import { isObject, type Json } from "../../core/json.ts";
import { ACTION_NOTE } from "../../core/policy/action.ts";
import type { RemoteTask } from "../../core/task/remote-task.ts";
import { resultOf } from "../../core/task/result.ts";
import { folded } from "../../services/files/file-store.ts";
import type { Expectation } from "./cases.ts";

export interface Mismatch {
  key: string;
  expected: Json;
  got: Json;
}

/** The tools and other actions that began, at any agent. */
export function toolsOf({ timeline }: RemoteTask): string[] {
  const notes = timeline.flatMap((entry) => (entry.type === "note" && entry.kind === ACTION_NOTE ? [entry.data] : []));
  return [...new Set(notes.flatMap((data) => (isObject(data) ? String(data.name) : [])))];
}

/** A mapping may have more keys than are expected. A list must have the same items, in order. */
function fits(got: unknown, expected: unknown): boolean {
  if (Array.isArray(expected))
    return Array.isArray(got) && got.length === expected.length && expected.every((item, at) => fits(got[at], item));
  if (!isObject(expected)) return got === expected;
  return isObject(got) && Object.entries(expected).every(([key, value]) => fits(got[key], value));
}

/** "18" is not in "180" or in "0.18": a number must stand whole. */
function contains(text: string, wanted: string): boolean {
  const [whole, part] = [folded(text), folded(wanted)];
  for (let at = whole.indexOf(part); at >= 0; at = whole.indexOf(part, at + 1)) {
    const [before, after] = [whole.slice(Math.max(0, at - 2), at), whole.slice(at + part.length, at + part.length + 2)];
    const isCut = (/^\d/.test(part) && /\d[.,]?$/.test(before)) || (/\d$/.test(part) && /^[.,]?\d/.test(after));
    if (!isCut) return true;
  }
  return false;
}

function isNamed(source: Source, name: string): boolean {
  const { file, url, title } = source;
  const names = [file, file?.split("/").at(-1), url, url && URL.parse(url)?.hostname, title, sourceLabel(source)];
  return names.some((own) => own && folded(own) === folded(name));
}

/** `costUsd` is that of the whole case so far, or null if some of it is unknown. */
export function mismatches(task: RemoteTask, expect: Expectation, costUsd: number | null): Mismatch[] {
  const { state, text, sources, basis, data, agents, review, error, question } = resultOf(task);
  const tools = toolsOf(task);
  const found: Mismatch[] = [];
  const check = <T extends Json>(key: string, expected: T | undefined, got: Json, holds: (expected: T) => boolean) => {
    if (expected !== undefined && !holds(expected)) found.push({ key, expected, got });
  };
  const why = error ? `${error.code}: ${error.message}` : question?.text;
  const said = [text, question?.text].filter(Boolean).join("\n");
  check("state", expect.state, why ? `${state} (${why})` : state, (wanted) => wanted === state);
  for (const part of expect.contains ?? []) check("contains", part, said, () => contains(said, part));
  for (const name of expect.source ?? [])
    check("source", name, sources.map(sourceLabel), () => sources.some((source) => isNamed(source, name)));
  check("basis", expect.basis, basis, (wanted) => wanted === basis);
  check("data", expect.data, data, (wanted) => fits(data, wanted));
  check("agents", expect.agents, agents, (wanted) => wanted.every((name) => agents.includes(name)));
  check("tools", expect.tools, tools, (wanted) =>
    wanted.length === 0 ? tools.length === 0 : wanted.every((name) => tools.includes(name)),
  );
  check("review", expect.review, review, (wanted) => wanted === review);
  check(
    "max_cost_usd",
    expect.max_cost_usd,
    costUsd ?? "an unknown cost",
    (most) => costUsd !== null && costUsd <= most,
  );
  return found;
}
