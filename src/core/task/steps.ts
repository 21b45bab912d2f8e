/** From a run's flat timeline to the tree of who did what. */

import type { TimelineEntry } from "./extension.ts";
import { noted } from "./notes.ts";
import { isEnded, type TaskState } from "./wire.ts";

export interface Step {
  key: string;
  depth: number;
  /** Who does the work: for a call, the agent that was called. */
  agent: string;
  entry: TimelineEntry;
  /** The entry that ended it. */
  closing?: TimelineEntry;
  /** Absent for what happens in an instant. */
  state?: TaskState;
  end?: number;
  /** Its own and its descendants'. */
  costUsd: number;
  /** The part of that which calls had reserved, whose usage never came back. They may have cost less. */
  estimatedUsd: number;
  /** Some of it went unreported or has no price, so it is a lower bound. */
  costsMore?: true;
  /** Of several calls with one job, it is the one whose result was taken. */
  chosen?: true;
  parent: Step | undefined;
  children: Step[];
}

/** The name that a step's first and last entries share. */
function spanOf(entry: TimelineEntry): { name: string; ends?: TaskState } | undefined {
  switch (entry.type) {
    case "task_started":
      return { name: "root" };
    case "task_ended":
      return { name: "root", ends: entry.state };
    case "call_started":
      return { name: entry.call };
    case "call_ended":
      return { name: entry.call, ends: entry.state };
    case "budget_awaited":
      return { name: `budget ${entry.id}` };
    case "model_started":
      return { name: `model ${entry.id}` };
    case "model_finished":
      return { name: `model ${entry.id}`, ends: entry.charged ? "completed" : "failed" };
    case "question_asked":
      return { name: `question ${entry.task} ${entry.question.id}` };
    case "question_answered":
      return { name: `question ${entry.task} ${entry.id}`, ends: "completed" };
    case "question_withdrawn":
      return { name: `question ${entry.task} ${entry.id}`, ends: "canceled" };
    default:
      return undefined;
  }
}

function close(step: Step, entry: TimelineEntry, state: TaskState): void {
  Object.assign(step, { closing: entry, state, end: entry.at });
  if (entry.type !== "model_finished" || !entry.charged) return;
  for (let payer: Step | undefined = step; payer; payer = payer.parent) {
    if (entry.costUsd === undefined) payer.costsMore = true;
    payer.costUsd += entry.costUsd ?? 0;
    if (!entry.tokens) payer.estimatedUsd += entry.costUsd ?? 0;
  }
}

/** A step ends with its parent at the latest, and a question that waits holds up all above it. */
function flatten(step: Step, into: Step[]): void {
  const { parent } = step;
  if (step.state && !isEnded(step.state) && parent?.end) Object.assign(step, { state: "canceled", end: parent.end });
  into.push(step);
  for (const child of step.children) flatten(child, into);
  if (step.state === "input-required" && parent) parent.state = "input-required";
}

/** These notes are followed by a line of progress that says the same, for clients that read no notes. */
const ECHOED = ["verdict", "rework", "handoff"];

function isEcho(entry: TimelineEntry, before: TimelineEntry | undefined): boolean {
  if (entry.type !== "progress" || before?.type !== "note" || before.task !== entry.task) return false;
  const tool = noted(before, "tool")?.name;
  return ECHOED.includes(before.kind) || (typeof tool === "string" && entry.text.startsWith(`${tool} `));
}

/** Each step is followed by those that it caused. */
export function stepsOf(timeline: readonly TimelineEntry[]): Step[] {
  const spans = new Map<string, Step>();
  const roots: Step[] = [];
  for (const [index, entry] of timeline.entries()) {
    if (isEcho(entry, timeline[index - 1])) continue;
    // What was allowed has a row of its own as it runs.
    if (entry.type === "action_decided" && entry.ruling.decision === "allow") continue;
    // A call already stands for the task that it starts.
    if (entry.via && (entry.type === "task_started" || entry.type === "task_ended")) continue;
    const wait = entry.type === "model_started" && spans.get(`budget ${entry.id}`);
    if (wait) close(wait, entry, "completed");
    const span = spanOf(entry);
    const opened = span && spans.get(span.name);
    if (opened && span.ends) close(opened, entry, span.ends);
    if (opened || span?.ends) continue;
    // The task that holds the budget tells of a wait for it, which belongs to the call that waits.
    const parent =
      spans.get((entry.type === "budget_awaited" && entry.call) || entry.via || "root") ?? spans.get("root");
    const chosen = noted(entry, "chosen")?.agent;
    const winner = chosen && parent?.children.findLast((call) => isTask(call) && call.agent === chosen);
    if (winner) winner.chosen = true;
    const step: Step = {
      key: String(entry.seq),
      depth: parent ? parent.depth + 1 : 0,
      agent:
        entry.type === "call_started"
          ? entry.peer
          : entry.type === "budget_awaited"
            ? (parent ?? entry).agent
            : entry.agent,
      entry,
      state: span && (entry.type === "question_asked" ? "input-required" : "working"),
      costUsd: 0,
      estimatedUsd: 0,
      parent,
      children: [],
    };
    (parent?.children ?? roots).push(step);
    if (span) spans.set(span.name, step);
  }
  const steps: Step[] = [];
  for (const root of roots) flatten(root, steps);
  return steps;
}

export function isTask({ entry }: Step): boolean {
  return entry.type === "task_started" || entry.type === "call_started";
}

/** The calls among which a result was chosen. */
export function contendersOf(steps: readonly Step[]): Step[] {
  return steps.flatMap(({ chosen, parent }) => (chosen && parent?.children.filter(isTask)) || []);
}
