import { type ReactNode, useEffect, useState } from "react";
import { previewParts } from "../../src/core/parts.ts";
import { isEnded } from "../../src/core/wire.ts";
import type { Run } from "../../src/react/index.ts";
import { useFormat } from "../language/format.ts";
import { useText } from "../language/text.ts";
import { JsonCode } from "../result/code.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { VirtualList } from "../ui/virtual-list.tsx";
import { StepRow } from "./step-row.tsx";
import type { Step } from "./steps.ts";

const TICK_MS = 200;

function useNow(ticking: boolean): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = ticking ? setInterval(() => setNow(Date.now()), TICK_MS) : undefined;
    return () => clearInterval(timer);
  }, [ticking]);
  return now;
}

function rawOf({ entry, closing }: Step, { history, parts }: Run): object[] {
  const entries = closing ? [entry, closing] : [entry];
  if (entry.type !== "task_started") return entries;
  const messages = history.map((message) => ({ ...message, parts: previewParts(message.parts) }));
  return [...messages, { parts: previewParts(parts) }, ...entries];
}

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
      <VirtualList label={t.timeline} items={steps} rowPx={28} follow={live}>
        {(step) => <StepRow step={step} axis={axis} onOpen={() => setOpenKey(step.key)} />}
      </VirtualList>
      {opened && (
        <Dialog title={`${t.rawMessages}: ${opened.agent}`} subtitle={t.rawHint} onClose={() => setOpenKey(undefined)}>
          {rawOf(opened, run).map((value, index) => (
            <JsonCode key={index} value={value} />
          ))}
        </Dialog>
      )}
    </>
  );
}
