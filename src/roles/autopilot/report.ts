/** The result: what was done, what waits for whom, and why the run stopped. */

import type { SoFar } from "../../core/agent/define-agent.ts";
import { type ErrorInfo, hasCode } from "../../core/errors.ts";
import { OVER_LIMIT, reachedLimit } from "../../core/task/reached-limit.ts";
import { excerpt } from "../../core/text/excerpt.ts";
import { Board, type BoardState, type Item, REFUSED } from "./board.ts";
import { PHRASES, type Phrases } from "./phrases.ts";

const REMARK_CHARS = 200;
/** What needs the reader comes first. */
const SECTIONS = ["blocked", "failed", "underWay", "not_started", "done"] as const;
export type Section = (typeof SECTIONS)[number];

export function sectionOf({ state, underWay }: Item): Section {
  return underWay ? "underWay" : state;
}

export function brief(text: string): string {
  const oneLine = text.slice(0, 4 * REMARK_CHARS).replace(/\s+/g, " ");
  return excerpt(oneLine.trim(), REMARK_CHARS);
}

/** Undefined unless a limit of time or spending is the cause. */
export function stopFor(error: ErrorInfo): "time" | "budget" | undefined {
  if (!hasCode(error, ...OVER_LIMIT)) return undefined;
  return reachedLimit(error)?.endsWith(".time") ? "time" : "budget";
}

export function lineOf(board: Board, item: Item): string {
  const say = PHRASES[board.state.language];
  const { id, title, state, attempts, parts, waitsFor, reason, result, review, branch, aside } = item;
  const lacking = state === "not_started" && !parts ? board.lacking(item) : [];
  const remarks = [
    waitsFor && brief(say.waitsFor(waitsFor)),
    lacking.length > 0 && say.needs(lacking.join(", ")),
    parts && say.split(parts.join(", ")),
    state === "done" && attempts === 0 && !parts && say.ticked,
    state === "done" && result && brief(result),
    reason && brief(reason) + (state === "failed" && item.hint ? ` ${brief(item.hint)}` : ""),
  ].filter(Boolean);
  const facts = [
    attempts > 1 && say.tries(attempts),
    review === "passed" && say.passed,
    !brief(result ?? "").includes(branch ?? "") && branch,
    aside && say.aside,
  ].filter(Boolean);
  // A semicolon parts two remarks, unless the first ends a sentence.
  const said = remarks
    .join("\n")
    .replace(/(?<![.!?])\n/g, "; ")
    .replaceAll("\n", " ");
  return `#${id} ${brief(title)}${said && `: ${said}`}${facts.length > 0 ? ` (${facts.join(", ")})` : ""}`;
}

/** Whether a run that goes on would have anything to do. */
export function isLeft({ unplanned, items }: BoardState): boolean {
  return unplanned || items.some(({ state, error = "" }) => state !== "done" && !REFUSED.includes(error));
}

function textOf(board: Board, say: Phrases, hasEnded: boolean): string {
  const { items, reason, unplanned, branches = {}, run = "RUN" } = board.state;
  const sections = SECTIONS.flatMap((section) => {
    const listed = items.filter((item) => sectionOf(item) === section);
    const lines = listed.map((item) => `- ${lineOf(board, item)}`);
    return lines.length > 0 ? [`## ${say[section]}`, ...lines].join("\n") : [];
  });
  const head = [
    say.tally(items.filter(({ state }) => state === "done").length, items.length),
    reason && say.stopped(reason),
    unplanned && say.unplanned,
    ...Object.entries(branches).map(([agent, branch]) => say.branch(agent, branch)),
  ];
  return [head.filter(Boolean).join("\n"), ...sections, hasEnded && isLeft(board.state) && say.goOn(run)]
    .filter(Boolean)
    .join("\n\n");
}

export function finalReport(board: Board): { text: string; data: BoardState } {
  const say = PHRASES[board.state.language];
  const cut = board.items.filter(({ underWay }) => underWay);
  for (const { id } of cut) board.update(id, { underWay: undefined, reason: say.cutOff });
  // Nobody can answer a run that has ended.
  const waited = board.items.filter(({ waitsFor }) => waitsFor);
  for (const { id } of waited) board.update(id, { waitsFor: undefined, reason: say.wasWaiting });
  return { text: textOf(board, say, true), data: board.state };
}

/** The result of a run whose function has not returned one. */
export const reportOn: SoFar = (notes, error) => {
  const board = Board.fromNotes(notes);
  if (!board) return undefined;
  const say = PHRASES[board.state.language];
  if (!error) return { text: textOf(board, say, false), data: board.state };
  board.change({ stopped: stopFor(error) ?? null, reason: error.code === "canceled" ? say.canceled : error.message });
  return finalReport(board);
};
