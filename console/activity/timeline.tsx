import { type ReactNode, Suspense, useState } from "react";
import type { Step } from "../../src/core/task/steps.ts";
import { isEnded } from "../../src/core/task/wire.ts";
import type { Run } from "../../src/react/index.ts";
import { PromptDialog } from "../inside/lazy.ts";
import { useFormat } from "../language/format.ts";
import { useText } from "../language/text.ts";
import { useNow } from "../ui/use-now.ts";
import { VirtualList } from "../ui/virtual-list.tsx";
import { RawMessages } from "./raw-messages.tsx";
import { StepRow } from "./step-row.tsx";

export function Timeline({ run, steps }: { run: Run; steps: readonly Step[] }): ReactNode {
  const t = useText();
  const format = useFormat();
  const live = !!run.result && !isEnded(run.result.state);
  const now = useNow(live);
  const [openKey, setOpenKey] = useState<string>();
  const opened = openKey && steps.find((step) => step.key === openKey);
  const start = steps[0]?.entry.at ?? 0;
  const axis = { start, end: steps[0]?.end ?? Math.max(now, run.timeline.at(-1)?.at ?? 0) };
  const reworks = steps.filter(({ entry }) => entry.type === "note" && entry.kind === "rework").length;
  const facts = [reworks > 0 && t.reworks(reworks), format.duration(axis.end - start)];
  return (
    <>
      <div className="flex shrink-0 justify-between px-5 pt-3.5 pb-1.5">
        <h2 className="caption">{t.timeline}</h2>
        <p className="text-xs text-muted tabular-nums">{facts.filter(Boolean).join(" · ")}</p>
      </div>
      <VirtualList label={t.timeline} items={steps} rowPx={24} follow={live}>
        {(step) => <StepRow step={step} axis={axis} priced={!!steps[0]?.costUsd} onOpen={() => setOpenKey(step.key)} />}
      </VirtualList>
      {opened && (
        <Suspense>
          {opened.entry.type === "model_started" && run.result ? (
            <PromptDialog run={run} result={run.result} started={opened.entry} onClose={() => setOpenKey(undefined)} />
          ) : (
            <RawMessages step={opened} run={run} onClose={() => setOpenKey(undefined)} />
          )}
        </Suspense>
      )}
    </>
  );
}
