import { Paperclip } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { describeFile, isFile, textOf } from "../../src/core/task/parts.ts";
import { stepsOf } from "../../src/core/task/steps.ts";
import type { Run } from "../../src/react/index.ts";
import { useIsBoardNote } from "../board/has-board.ts";
import { useText } from "../language/text.ts";
import { Loading } from "../ui/notices.tsx";
import { Scroll } from "../ui/scroll.tsx";
import { Graph } from "./graph.tsx";
import { Roster } from "./roster.tsx";
import { Timeline } from "./timeline.tsx";

export function Activity({ run }: { run: Run }): ReactNode {
  const t = useText();
  const { result, timeline, history } = run;
  const isBoardNote = useIsBoardNote();
  const steps = useMemo(() => stepsOf(timeline.filter((entry) => !isBoardNote(entry))), [timeline, isBoardNote]);
  const parts = history[0]?.parts ?? [];
  const attached = parts.filter(isFile).map((part, index) => describeFile(part, index).name);
  return (
    <>
      {result && (
        <Scroll className="grid max-h-32 min-h-15 shrink-0 grid-cols-1 items-center gap-1 border-b bg-base-100 px-5 py-2">
          <h2 className="text-[15px] leading-5 font-semibold tracking-tight whitespace-pre-wrap">
            {textOf(parts) || t.untitled}
          </h2>
          {attached.length > 0 && (
            <p className="flex items-center gap-1.5 text-xs text-muted">
              <Paperclip className="size-3.5" />
              {attached.join(", ")}
            </p>
          )}
        </Scroll>
      )}
      <Graph steps={steps} />
      {steps.length > 0 && <Timeline key={result?.run} run={run} steps={steps} />}
      {steps.length === 0 && result?.state === "submitted" && <Loading label={t.states.submitted} />}
      {!result && <Roster />}
    </>
  );
}
