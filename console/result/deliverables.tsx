import { type ReactNode, useMemo, useState } from "react";
import { deliveredWorks, lastDraft, type Work, worksOf } from "../../src/core/task/drafts.ts";
import type { Run, RunResult } from "../../src/react/index.ts";
import { useText } from "../language/text.ts";
import { Loading, Problem } from "../ui/notices.tsx";
import { Section } from "../ui/section.tsx";
import { deliveredOf } from "./delivered.ts";
import { Files, ZipButton } from "./files.tsx";
import { Repository } from "./repository.tsx";
import { useDraft } from "./use-draft.ts";
import { useVerdicts } from "./verdicts.tsx";

/** A run's files or, if it was cut off without any, its last draft. */
export function Deliverables({ run, result }: { run: Run; result: RunResult }): ReactNode {
  const t = useText();
  const { parts, timeline, digests } = run;
  const files = useMemo(() => deliveredOf(parts), [parts]);
  const works = useMemo(
    () => (files.length > 0 ? deliveredWorks(timeline, digests, files) : worksOf(timeline)),
    [files, timeline, digests],
  );
  if (files.length === 0) {
    const isCutOff = result.state !== "completed" && result.verdicts.length === 0;
    return isCutOff && works.length > 0 && <LastDraft run={run} result={result} works={works} />;
  }
  return (
    <>
      <Repository result={result} timeline={timeline} works={works} />
      <Section title={t.files} aside={<ZipButton result={result} files={files} />}>
        <Files result={result} files={files} works={works} />
      </Section>
    </>
  );
}

function LastDraft({ run, result, works }: { run: Run; result: RunResult; works: readonly Work[] }): ReactNode {
  const t = useText();
  const [task, setTask] = useState<string>();
  const work = works.find((one) => one.task === task) ?? (works.at(-1) as Work);
  const { data: files, error, isLoading, refetch } = useDraft(result.run, lastDraft(work));
  const { isCut } = lastDraft(work);
  const checked = useVerdicts(result, run.timeline);
  const verdicts = checked.settled?.filter(({ verified }) => verified) ?? [];
  const zip = files && !isCut && !checked.isLoading && <ZipButton result={{ ...result, verdicts }} files={files} />;
  const labelOf = (one: Work): string => `${one.agent} · ${t.round(lastDraft(one).round)}`;
  return (
    <Section title={t.lastDraft} aside={zip}>
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1 text-[13px]">
        {works.length === 1 ? (
          <span className="font-medium">{labelOf(work)}</span>
        ) : (
          <select
            aria-label={t.whoseDraft}
            value={work.task}
            onChange={(event) => setTask(event.target.value)}
            className="select h-7 w-auto select-sm"
          >
            {works.map((one) => (
              <option key={one.task} value={one.task}>
                {labelOf(one)}
              </option>
            ))}
          </select>
        )}
        <span className="text-muted">{files === null ? t.draftGone : t.notDelivered}</span>
        {isCut && <span className="text-muted">{t.draftCut}</span>}
      </div>
      {isLoading && <Loading />}
      {error && <Problem error={error} onRetry={refetch} />}
      {files && <Files key={work.task} result={result} files={files} works={[work]} />}
    </Section>
  );
}
