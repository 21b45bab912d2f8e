import { ScrollText, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { TimelineEntry } from "../../src/core/task/extension.ts";
import { isEnded } from "../../src/core/task/wire.ts";
import type { Run, RunResult } from "../../src/react/index.ts";
import { useHasBoard } from "../board/has-board.ts";
import { useText } from "../language/text.ts";
import { useTeam } from "../shell/team.ts";
import { IconButton } from "../ui/icon-button.tsx";
import { AuditDialog } from "./audit-dialog.tsx";
import { EraseDialog } from "./erase-dialog.tsx";
import { Rate } from "./rate.tsx";

function isRuling(entry: TimelineEntry): boolean {
  return entry.type === "action_decided" || (entry.type === "question_asked" && entry.question.kind === "approval");
}

/** What a person can do with a run of theirs, under its result. */
export function RunActions({ run, result }: { run: Run; result: RunResult }): ReactNode {
  const t = useText();
  const [open, setOpen] = useState<"audit" | "erase">();
  const isGuest = useTeam().client.name === "anyone";
  const ended = isEnded(result.state);
  const isAudited = useHasBoard(run) || run.timeline.some(isRuling);
  return (
    <div className="-mx-2 flex flex-wrap items-center gap-0.5 empty:hidden">
      {ended && result.state !== "canceled" && <Rate run={result.run} />}
      {isAudited && (
        <button
          type="button"
          className="btn btn-ghost px-2 font-medium text-muted btn-sm"
          onClick={() => setOpen("audit")}
        >
          <ScrollText />
          {t.audit}
        </button>
      )}
      {ended && !isGuest && (
        <span className="ml-auto">
          <IconButton icon={Trash2} label={t.eraseRun} onClick={() => setOpen("erase")} />
        </span>
      )}
      {open === "erase" && <EraseDialog run={result.run} onClose={() => setOpen(undefined)} />}
      {open === "audit" && <AuditDialog run={result.run} onClose={() => setOpen(undefined)} />}
    </div>
  );
}
