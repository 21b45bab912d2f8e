import { ScrollText } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { TimelineEntry } from "../../src/core/task/extension.ts";
import type { Run, RunResult } from "../../src/react/index.ts";
import { useHasBoard } from "../board/has-board.ts";
import { useText } from "../language/text.ts";
import { AuditDialog } from "./audit-dialog.tsx";

function isRuling(entry: TimelineEntry): boolean {
  return entry.type === "action_decided" || (entry.type === "question_asked" && entry.question.kind === "approval");
}

/** What a person can do with a run of theirs, under its result. */
export function RunActions({ run, result }: { run: Run; result: RunResult }): ReactNode {
  const t = useText();
  const [open, setOpen] = useState<"audit">();
  const isAudited = useHasBoard(run) || run.timeline.some(isRuling);
  return (
    <div className="-mx-2 flex flex-wrap items-center gap-0.5 empty:hidden">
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
      {open === "audit" && <AuditDialog run={result.run} onClose={() => setOpen(undefined)} />}
    </div>
  );
}
