import { type ReactNode, useMemo } from "react";
import type { Usage as Spent, TimelineEntry } from "../../src/core/task/extension.ts";
import { Ledger } from "../../src/core/task/ledger.ts";
import { isEnded } from "../../src/core/task/wire.ts";
import type { Run, RunResult } from "../../src/react/index.ts";
import { useFormat } from "../language/format.ts";
import { useText } from "../language/text.ts";
import { useNow } from "../ui/use-now.ts";

/** An agent sends its totals only when the run's state changes, so until the end they are added up here. */
function spentSoFar(timeline: readonly TimelineEntry[]): Spent {
  const ledger = new Ledger();
  for (const entry of timeline) if (entry.type === "model_finished") ledger.settle(entry.id, entry);
  return ledger.usage;
}

export function Usage({ run, result }: { run: Run; result: RunResult }): ReactNode {
  const { limits, timeline, worked, reconnecting } = run;
  const t = useText();
  const format = useFormat();
  const ended = isEnded(result.state);
  // As the time limit does, it leaves out a wait and the time for which the team was down.
  const works = result.state === "working" && !result.waiting && !reconnecting;
  const now = useNow(works);
  const live = useMemo(() => spentSoFar(timeline), [timeline]);
  const { modelCalls, inputTokens, outputTokens, costUsd, estimatedUsd, complete } = ended ? result.usage : live;
  return (
    <section aria-label={t.usage} className="shrink-0 border-t px-5 py-3">
      <div className="grid grid-cols-4 gap-4">
        <Meter label={t.modelCalls} used={modelCalls} max={limits.modelCalls?.max} show={format.count} />
        <Meter label={t.tokens} used={inputTokens + outputTokens} max={limits.tokens?.max} show={format.count} />
        <Meter label={t.cost} used={costUsd} max={limits.costUsd?.max} show={format.cost} />
        <Meter
          label={t.time}
          used={worked.ms + (works ? Math.max(0, now - worked.at) : 0)}
          max={limits.timeMs?.max}
          show={format.duration}
        />
      </div>
      {ended && !complete && (
        <p className="mt-2 text-xs text-warning">
          {estimatedUsd ? t.partlyEstimated(format.cost(estimatedUsd)) : t.incomplete}
        </p>
      )}
    </section>
  );
}

interface MeterProps {
  label: string;
  used: number | null;
  max: number | undefined;
  show(value: number): string;
}

function Meter({ label, used, max, show }: MeterProps): ReactNode {
  const t = useText();
  const share = max && used ? Math.min(1, used / max) : 0;
  const colour = share === 1 ? "bg-error" : share > 0.8 ? "bg-warning" : "bg-primary";
  return (
    <div className="grid min-w-0 grid-cols-1 grid-rows-[auto_1fr] text-[11px] text-muted tabular-nums">
      <p>{label}</p>
      <p className="text-[15px] leading-6 font-semibold text-base-content">{used === null ? t.unknown : show(used)}</p>
      <div className="my-1 h-1 rounded-full bg-base-content/8">
        {share > 0 && <div className={`h-1 min-w-1 rounded-full ${colour}`} style={{ width: `${share * 100}%` }} />}
      </div>
      <p className="truncate">{max ? t.ofLimit(show(max)) : t.noLimit}</p>
    </div>
  );
}
