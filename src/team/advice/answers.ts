/** What people asked for and did not get. No edit of the team's files can supply it, so these are notes. */

import { excerpt } from "../../core/text/excerpt.ts";
import type { StoredRun } from "../runs/runs.ts";
import { ENOUGH, type Finder, groupedBy, quotable } from "./finding.ts";

const QUOTED = 5;
const QUOTED_CHARS = 120;

/** The most frequent first. */
function examples(texts: readonly string[]): string {
  const groups = groupedBy(texts.map(quotable), (text) => text.toLowerCase()).sort((a, b) => b.length - a.length);
  const quoted = groups
    .slice(0, QUOTED)
    .map((same) => `"${excerpt(same[0], QUOTED_CHARS)}"${same.length > 1 ? ` (${same.length} times)` : ""}`);
  return [...quoted, ...(groups.length > QUOTED ? [`and ${groups.length - QUOTED} more`] : [])].join(", ");
}

/** By the agent that was called last, which is the one that answered, or else the one that was asked. */
function byAnswerer(runs: readonly StoredRun[]): { agent: string; runs: StoredRun[]; ids: string[] }[] {
  const answerer = ({ agent, task }: StoredRun): string =>
    task.timeline
      .flatMap((entry) => (entry.type === "call_started" && entry.task === task.id ? entry.peer : []))
      .at(-1) ?? agent;
  return groupedBy(runs, answerer).map((same) => ({
    agent: answerer(same[0]),
    runs: same,
    ids: same.map(({ row }) => row.id),
  }));
}

/** A run that its person rated up was right to decline. */
export const findUnanswered: Finder = (_team, all) =>
  byAnswerer(all.filter(({ task, rating }) => task.data.basis === "none" && rating?.rating !== "up")).map(
    ({ agent, runs, ids }) => {
      const text = `Give ${agent} documents that answer them, or add an agent that can. \`a2a-team runs --basis none\` lists them.`;
      return {
        summary: `${agent} had no answer in ${runs.length} of ${all.length} runs: ${examples(runs.map(({ row }) => row.title))}.`,
        runs: ids,
        remedy: runs.length >= ENOUGH ? { text } : undefined,
      };
    },
  );

export const findRatings: Finder = (_team, all) =>
  byAnswerer(all.filter(({ rating }) => rating)).flatMap(({ agent, runs: rated }) => {
    const down = rated.filter(({ rating }) => rating?.rating === "down");
    if (down.length === 0) return [];
    const notes = down.flatMap(({ rating }) => rating?.note ?? []);
    const said = notes.length > 0 ? ` People said: ${examples(notes)}.` : "";
    const text = `Correct ${agent}'s instruction or sources, and keep each run as a case with \`a2a-team show RUN --case\`.`;
    return {
      summary: `${down.length} of the ${rated.length} rated answers of ${agent} were rated down.${said}`,
      runs: down.map(({ row }) => row.id),
      remedy: down.length >= ENOUGH ? { text } : undefined,
    };
  });
