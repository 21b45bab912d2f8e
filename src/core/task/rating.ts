export const RATINGS = ["up", "down"] as const;

export const MAX_NOTE_CHARS = 2000;

/** What the person who asked thinks of a run. */
export interface Rating {
  rating: (typeof RATINGS)[number];
  note: string | null;
  /** ISO 8601. */
  at: string;
}
