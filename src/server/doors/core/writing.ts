/** An answer for a stream that can only grow, though an agent may take back what it has written. */

import type { Visit } from "./entrance.ts";
import { follow, type Outcome, outcomeOf, type Run } from "./run.ts";
import { noticeText, phrasesFor, progressText } from "./wording.ts";

/** `replaces` text begins by saying that what came before was a draft. */
export type Piece = { text: string; replaces?: boolean } | { progress: string } | { outcome: Outcome };

/** Pieces in batches. The last piece is the outcome. `shown` is the start of the answer that the client has already. */
export async function* writing(visit: Visit, run: Run, shown = ""): AsyncGenerator<Piece[], void, void> {
  const { view, joined } = run;

  function append(text: string): Piece[] {
    shown += text;
    return text ? [{ text }] : [];
  }

  function rewrite(text: string): Piece[] {
    if (text.startsWith(shown)) return append(text.slice(shown.length));
    if (text.trim() === shown.trim()) return [];
    shown = text;
    return [{ text: `\n\n*${phrasesFor(view).replaced}*\n\n${text}`, replaces: true }];
  }

  const notice = noticeText(run);
  let pieces: Piece[] = notice ? [{ text: `${notice}\n\n` }] : [];
  if (!joined) pieces.push(...rewrite(view.text));
  for await (const steps of follow(visit, run)) {
    for (const step of steps) {
      const progress = "entry" in step && progressText(step.entry, view);
      if (progress) pieces.push({ progress });
      else if ("text" in step && !joined) pieces.push(...(step.replaces ? rewrite : append)(step.text));
    }
    if (pieces.length === 0 || view.ending) continue;
    yield pieces;
    pieces = [];
  }
  const outcome = outcomeOf(view);
  run.release?.(true);
  yield [...pieces, ...(outcome.text ? rewrite(outcome.text) : []), { outcome }];
}
