import { CornerDownRight, MessagesSquare, Search, SquarePen } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { RunResult } from "../../src/react/index.ts";
import { useFormat } from "../language/format.ts";
import { useText } from "../language/text.ts";
import { runLink } from "../shell/route.ts";
import { Empty, Loading, Problem } from "../ui/notices.tsx";
import { StateIcon } from "../ui/state-marks.tsx";
import { VirtualList } from "../ui/virtual-list.tsx";
import { COMPOSER_ID } from "./composer.tsx";
import { FoundRuns } from "./found-runs.tsx";
import type { PastRun } from "./past-runs.ts";
import { usePastRuns } from "./use-past-runs.ts";

interface Props {
  selected: string | undefined;
  current: RunResult | null;
  onOpen(): void;
}

export function RunList({ selected, current, onOpen }: Props): ReactNode {
  const t = useText();
  const [typed, setTyped] = useState("");
  const search = typed.trim();
  const { runs, total, error, refresh, loadMore } = usePastRuns(current);

  function startConversation(): void {
    location.hash = runLink(undefined);
    document.getElementById(COMPOSER_ID)?.focus();
  }

  return (
    <>
      <div className="grid gap-2 p-3 pb-0">
        <button
          type="button"
          className="btn plain h-9 justify-start px-3 text-[13px] btn-sm"
          onClick={startConversation}
        >
          <SquarePen />
          {t.newConversation}
        </button>
        <label className="input h-9 w-full border-base-300 input-sm text-[13px] max-lg:text-base">
          <Search className="text-muted" />
          <input
            type="search"
            maxLength={200}
            aria-label={t.search}
            placeholder={t.search}
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
          />
        </label>
        {total > 0 && !search && <h2 className="caption h-6 px-1 pt-1">{t.runCount(total)}</h2>}
      </div>
      {search ? (
        <FoundRuns key={search} search={search}>
          {(run) => <RunRow run={run} followUp={false} selected={run.key === selected} onOpen={onOpen} />}
        </FoundRuns>
      ) : runs?.length ? (
        <VirtualList label={t.runs} items={runs} rowPx={58} onNearEnd={loadMore}>
          {(run) => <RunRow run={run} followUp={run.followUp} selected={run.key === selected} onOpen={onOpen} />}
        </VirtualList>
      ) : (
        <div className="grid min-h-0 grow content-center overflow-hidden p-3">
          {runs && <Empty icon={MessagesSquare} title={t.noRuns} hint={t.noRunsHint} />}
          {!runs && (error ? <Problem error={error} onRetry={refresh} /> : <Loading />)}
        </div>
      )}
    </>
  );
}

interface RowProps {
  run: PastRun;
  followUp: boolean;
  selected: boolean;
  onOpen(): void;
}

function RunRow({ run, followUp, selected, onOpen }: RowProps): ReactNode {
  const t = useText();
  const format = useFormat();
  const outcome = run.state === "completed" ? format.duration(run.durationMs) : t.states[run.state];
  const facts = [format.moment(run.createdAt), outcome, run.costUsd ? format.dollars(run.costUsd) : ""];
  return (
    <a
      href={runLink(run.key)}
      onClick={onOpen}
      aria-current={selected || undefined}
      className="mb-0.5 flex gap-2 rounded-lg p-2 hover:bg-base-content/4 aria-[current]:bg-primary/9"
    >
      {followUp && <CornerDownRight className="mt-0.5 ml-1 size-3.5 text-muted" />}
      <StateIcon state={run.state} className="mt-0.5" />
      <span className="min-w-0">
        <span className="line-clamp-2 text-[13px] leading-5 font-medium">{run.title || t.untitled}</span>
        {run.passage && <span className="my-0.5 line-clamp-2 text-xs leading-4">{run.passage}</span>}
        <span className="text-xs text-muted tabular-nums">{facts.filter(Boolean).join(" · ")}</span>
      </span>
    </a>
  );
}
