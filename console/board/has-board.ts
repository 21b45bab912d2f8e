/** The part of the board that every page loads: whether there is one. */

import { useCallback } from "react";
import type { TimelineEntry } from "../../src/core/task/extension.ts";
import type { Run } from "../../src/react/index.ts";
import { BOARD_NOTE } from "../../src/roles/autopilot/board.ts";
import { useTeam } from "../shell/team.ts";

/** Any agent may name a note `board`, so its card has to say that it works through a backlog. */
export function useIsBoardNote(): (entry: TimelineEntry) => boolean {
  const { agents } = useTeam();
  return useCallback(
    (entry) =>
      entry.type === "note" &&
      entry.kind === BOARD_NOTE &&
      agents.some(({ name, skills }) => name === entry.agent && skills.some(({ id }) => id === "backlog")),
    [agents],
  );
}

export function useHasBoard({ result, timeline }: Run): boolean {
  const isBoardNote = useIsBoardNote();
  return timeline.some((entry) => isBoardNote(entry) && entry.task === result?.run);
}
