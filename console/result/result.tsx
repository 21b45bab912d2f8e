import { BookOpen, FileCheck2, Globe, Layers, SearchX, Sparkles } from "lucide-react";
import { type ReactNode, Suspense, useState } from "react";
import type { Basis } from "../../src/core/agent/content.ts";
import { textOf } from "../../src/core/task/parts.ts";
import { isEnded } from "../../src/core/task/wire.ts";
import { BADGES } from "../../src/core/text/language.ts";
import type { Run, RunResult } from "../../src/react/index.ts";
import { useHasBoard } from "../board/has-board.ts";
import { BoardView, RunActions } from "../inside/lazy.ts";
import { language, useText } from "../language/text.ts";
import { CopyButton } from "../ui/copy-button.tsx";
import { Empty, Loading, Problem, Warning } from "../ui/notices.tsx";
import { Scroll } from "../ui/scroll.tsx";
import { type Look, Pill, REVIEW_LOOKS, StatePill } from "../ui/state-marks.tsx";
import { JsonCode } from "./code.tsx";
import { Contenders } from "./contenders.tsx";
import { Deliverables } from "./deliverables.tsx";
import { Exchanges } from "./exchanges.tsx";
import { Markdown } from "./markdown.tsx";
import { QuestionForm } from "./question-form.tsx";
import { SourceDialog, Sources } from "./sources.tsx";
import { Usage } from "./usage.tsx";
import { Verdicts } from "./verdicts.tsx";
import { WaitingNotice } from "./waiting.tsx";

export const RESULT_ID = "result";

const BASIS_LOOKS: Record<Basis, Look> = {
  documents: { icon: BookOpen, tone: "text-info" },
  web: { icon: Globe, tone: "text-info" },
  mixed: { icon: Layers, tone: "text-info" },
  model: { icon: Sparkles, tone: "text-warning" },
  none: { icon: SearchX, tone: "text-warning" },
};

/** `expected` is true when the address names a run, which may not have loaded yet. */
export function Result({ run, expected }: { run: Run; expected: boolean }): ReactNode {
  const t = useText();
  const { result, error, reconnecting } = run;
  return (
    <>
      {result && <Standing run={run} result={result} />}
      {(error || reconnecting) && (
        <div className="grid gap-2 px-5 pt-4">
          {reconnecting && <Warning>{t.reconnecting}</Warning>}
          {error && <Problem error={error} />}
        </div>
      )}
      {result && <Body run={run} result={result} />}
      {result && <Usage run={run} result={result} />}
      {!result && !error && (expected || run.sending) && <Loading />}
      {!result && !expected && !run.sending && <Empty icon={FileCheck2} title={t.noResult} hint={t.noResultHint} />}
    </>
  );
}

interface Props {
  run: Run;
  result: RunResult;
}

function Standing({ run, result: { state, waiting, basis, review, files, text } }: Props): ReactNode {
  const t = useText();
  const badges = BADGES[language.useValue()];
  const basisLook = basis && BASIS_LOOKS[basis];
  // Until its end a run has no review of its own, though work in it may have passed one.
  const isReviewKnown = review !== "none" || (files.length > 0 && isEnded(state));
  return (
    <div className="flex min-h-15 shrink-0 items-center gap-2 border-b py-2 pr-3 pl-5">
      <div role="status" className="flex grow flex-wrap gap-1.5">
        <StatePill state={waiting ? "waiting" : state} />
        {basisLook && <Pill look={basisLook}>{badges[basis]}</Pill>}
        {isReviewKnown && <Pill look={REVIEW_LOOKS[review]}>{t.reviews[review]}</Pill>}
      </div>
      {!isEnded(state) && (
        <button type="button" className="btn plain btn-sm" disabled={run.sending} onClick={run.cancel}>
          {t.cancel}
        </button>
      )}
      {isEnded(state) && text && <CopyButton label={t.copy} text={text} />}
    </div>
  );
}

function Body({ run, result }: Props): ReactNode {
  const t = useText();
  const { state, question, waiting, text, data, sources, files, warnings, error } = result;
  const [cited, setCited] = useState<number>();
  const hasBoard = useHasBoard(run);
  return (
    <Scroll id={RESULT_ID} className="grid grow auto-rows-max grid-cols-1 content-start gap-4 px-5 py-4">
      <h2 className="line-clamp-3 text-[15px] leading-5 font-semibold tracking-tight lg:hidden">
        {textOf(run.history[0]?.parts ?? []) || t.untitled}
      </h2>
      <Exchanges run={run} />
      {question && <QuestionForm key={question.id} question={question} sending={run.sending} onAnswer={run.answer} />}
      {error && state !== "canceled" && <Problem error={error} />}
      {state === "canceled" && !hasBoard && <p className="text-muted">{t.canceledHint}</p>}
      {isEnded(state) && <Contenders timeline={run.timeline} />}
      <Suspense>{hasBoard && <BoardView result={result} timeline={run.timeline} />}</Suspense>
      {text && !hasBoard && <Markdown text={text} sources={sources} onCite={setCited} />}
      {!text && data !== null && <JsonCode value={data} />}
      {waiting && <WaitingNotice waiting={waiting} timeline={run.timeline} />}
      {!waiting && (state === "working" || state === "submitted") && <Loading label={t.working} />}
      {state === "completed" && !text && data === null && files.length === 0 && (
        <p className="text-muted">{t.emptyAnswer}</p>
      )}
      {warnings.map((warning) => (
        <Warning key={warning}>{warning}</Warning>
      ))}
      {sources.length > 0 && <Sources sources={sources} onOpen={setCited} />}
      {(isEnded(state) || files.length > 0) && <Deliverables run={run} result={result} />}
      <Verdicts result={result} timeline={run.timeline} />
      <Suspense>
        <RunActions run={run} result={result} />
      </Suspense>
      {cited !== undefined && <SourceDialog result={result} index={cited} onClose={() => setCited(undefined)} />}
    </Scroll>
  );
}
