import { useInfiniteQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect, useMemo, useState } from "react";
import { listRuns, type PastRun } from "../asked/past-runs.ts";
import { useFormat } from "../language/format.ts";
import { language, useText } from "../language/text.ts";
import { Choice } from "../ui/choice.tsx";
import { Loading, Problem } from "../ui/notices.tsx";
import { Section } from "../ui/section.tsx";
import { Bars } from "./bars.tsx";

const BARS = { day: 24, week: 7, month: 30 };
type Period = keyof typeof BARS;

/** When each bar begins, in local hours or days, oldest first. */
function startsOf(period: Period): Date[] {
  const now = new Date();
  const [year, month, day] = [now.getFullYear(), now.getMonth(), now.getDate()];
  return Array.from({ length: BARS[period] }, (_, back) =>
    period === "day" ? new Date(year, month, day, now.getHours() - back) : new Date(year, month, day - back),
  ).reverse();
}

export function Trends(): ReactNode {
  const t = useText();
  const format = useFormat();
  const locale = language.useValue();
  const [period, setPeriod] = useState<Period>("day");
  const starts = useMemo(() => startsOf(period), [period]);
  const statusTimestampAfter = starts[0]?.toISOString();
  const { data, error, refetch, hasNextPage, isFetching, fetchNextPage } = useInfiniteQuery({
    queryKey: ["trends", statusTimestampAfter],
    queryFn: ({ pageParam, signal }) => listRuns({ statusTimestampAfter, pageToken: pageParam, pageSize: 100 }, signal),
    initialPageParam: "",
    getNextPageParam: (page) => page.next,
    refetchOnWindowFocus: false,
  });
  const pages = data?.pages;
  useEffect(() => {
    if (pages && hasNextPage && !isFetching && !error) void fetchNextPage();
  }, [pages, hasNextPage, isFetching, error, fetchNextPage]);

  const runs = pages?.flatMap((page) => page.runs) ?? [];
  const unpriced = runs.filter(({ costUsd }) => costUsd === null).length;
  const dates = new Intl.DateTimeFormat(
    locale,
    period === "day" ? { hour: "numeric" } : { month: "short", day: "numeric" },
  );
  const series = (amountOf: (run: PastRun) => number): { label: string; value: number }[] =>
    starts.map((start, index) => ({
      label: dates.format(start),
      value: runs
        .filter(({ changedAt }) => changedAt >= +start && changedAt < +(starts[index + 1] ?? Infinity))
        .reduce((sum, run) => sum + amountOf(run), 0),
    }));

  const choice = <Choice options={["day", "week", "month"]} labels={t.periods} value={period} onChange={setPeriod} />;
  return (
    <Section title={t.trends} aside={choice}>
      {error ? <Problem error={error} onRetry={refetch} /> : !pages && <Loading />}
      {pages && runs.length === 0 && <p className="panel p-8 text-center text-muted">{t.noTrends}</p>}
      {runs.length > 0 && (
        <div className="grid grid-cols-1 gap-3 md:grid-cols-3">
          <Bars title={t.runs} bars={series(() => 1)} show={format.count} colour="bg-primary" />
          <Bars title={t.cost} bars={series((run) => run.costUsd ?? 0)} show={format.cost} colour="bg-info" />
          <Bars
            title={t.failures}
            bars={series((run) => Number(run.state === "failed"))}
            show={format.count}
            colour="bg-error"
          />
        </div>
      )}
      {hasNextPage && <p className="text-xs text-muted">{t.counting(runs.length, pages?.[0]?.total ?? 0)}</p>}
      {unpriced > 0 && <p className="text-xs text-muted">{t.unpriced(unpriced)}</p>}
    </Section>
  );
}
