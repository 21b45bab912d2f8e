import { type ReactNode, useState } from "react";
import { listRuns, type PastRun } from "../asked/past-runs.ts";
import { useFormat } from "../language/format.ts";
import { useText } from "../language/text.ts";
import { useOwnQuery } from "../shell/team.ts";
import { Choice } from "../ui/choice.tsx";
import { Loading, Problem } from "../ui/notices.tsx";
import { Section } from "../ui/section.tsx";
import { useNow } from "../ui/use-now.ts";
import { Bars } from "./bars.tsx";
import { type Bucket, type Period, startsOf, tally } from "./tally.ts";

const MINUTE_MS = 60_000;

async function readPeriod(period: Period, signal: AbortSignal): Promise<Bucket[]> {
  const starts = startsOf(period);
  const statusTimestampAfter = new Date(Math.min(...starts)).toISOString();
  const runs: PastRun[] = [];
  let pageToken: string | undefined;
  do {
    const page = await listRuns({ statusTimestampAfter, pageToken, pageSize: 100 }, signal);
    runs.push(...page.runs);
    pageToken = page.next;
  } while (pageToken);
  return tally(starts, runs);
}

export function Trends(): ReactNode {
  const t = useText();
  const format = useFormat();
  const [period, setPeriod] = useState<Period>("day");
  const { data, error, refetch } = useOwnQuery({
    // The last bar is that of the present hour or day.
    queryKey: ["trends", period, new Date(useNow(true, MINUTE_MS)).getHours()],
    queryFn: ({ signal }) => readPeriod(period, signal),
  });
  const labelOf = period === "day" ? format.hour : format.day;
  const series = (figure: keyof Bucket): { label: string; value: number }[] =>
    data?.map((bucket) => ({ label: labelOf(bucket.start), value: bucket[figure] })) ?? [];
  const any = data?.some(({ runs }) => runs > 0);
  const unpriced = data?.reduce((sum, bucket) => sum + bucket.unpriced, 0) ?? 0;

  const choice = <Choice options={["day", "week", "month"]} labels={t.periods} value={period} onChange={setPeriod} />;
  return (
    <Section title={t.trends} aside={choice}>
      {error && <Problem error={error} onRetry={refetch} />}
      {!error && !any && (
        <div className="panel grid h-46 place-items-center p-6 text-center text-muted">
          {data ? t.noTrends : <Loading />}
        </div>
      )}
      {any && (
        <div className="grid grid-cols-1 gap-3 md:grid-cols-3">
          <Bars title={t.runs} bars={series("runs")} show={format.count} colour="bg-primary" />
          <Bars title={t.cost} bars={series("costUsd")} show={format.cost} colour="bg-info" />
          <Bars title={t.failures} bars={series("failures")} show={format.count} colour="bg-error" />
        </div>
      )}
      {unpriced > 0 && <p className="text-xs text-muted">{t.unpriced(unpriced)}</p>}
    </Section>
  );
}
