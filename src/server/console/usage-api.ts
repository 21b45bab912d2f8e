/** What the console's server tells an admin's usage page. */

import type { UsageRow } from "../../core/task/usage.ts";

export type TeamUsage = Record<"day" | "person" | "agent", UsageRow[]>;

export type QuestionList = "unanswered" | "down";

/** All that an admin learns of someone else's run. Its answer and its files stay its owner's. */
interface ListedQuestion {
  run: string;
  person: string;
  request: string;
  startedAt: string;
  note: string | null;
}

export interface QuestionPage {
  questions: ListedQuestion[];
  /** The `before` of the next page. */
  next: string | undefined;
}
