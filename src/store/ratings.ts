/** A rating is a record of its run's task, and so goes when that is pruned or erased. */

import { TeamError } from "../core/errors.ts";
import { isObject } from "../core/json.ts";
import { MAX_NOTE_CHARS, RATINGS, type Rating } from "../core/task/rating.ts";
import type { Records } from "./store.ts";

export const RATINGS_SPACE = "ratings";

/** Takes `{ rating, note }` as it was sent, in place of any earlier rating. */
export async function putRating(records: Records, run: string, given: unknown): Promise<Rating> {
  const { rating: word, note = null } = isObject(given) ? given : {};
  const rating = RATINGS.find((known) => known === word);
  if (!rating || (note !== null && (typeof note !== "string" || note.length > MAX_NOTE_CHARS))) {
    const message = rating ? `A note is text of at most ${MAX_NOTE_CHARS} characters.` : "A rating is up or down.";
    throw new TeamError("invalid_params", message, { hint: "Correct it, and rate the run again." });
  }
  // `rating` comes first, where a search for rated runs looks.
  const record: Rating = { rating, note: note || null, at: new Date().toISOString() };
  await records.put(RATINGS_SPACE, run, JSON.stringify(record), run);
  return record;
}

export async function ratingOf(records: Records, run: string): Promise<Rating | null> {
  return JSON.parse((await records.get(RATINGS_SPACE, run)) ?? "null");
}
