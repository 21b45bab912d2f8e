import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { dateOf, dayOf, NO_USAGE, type UsageRow } from "../../src/core/task/usage.ts";
import type { TeamUsage } from "../../src/server/console/usage-api.ts";
import { useFormat } from "../language/format.ts";
import { useText } from "../language/text.ts";
import { read } from "../shell/api.ts";
import { Bars } from "../team/bars.tsx";
import { Choice } from "../ui/choice.tsx";
import { Loading, Problem } from "../ui/notices.tsx";
import { PageFrame } from "../ui/page.tsx";
import { Section } from "../ui/section.tsx";
import { Questions } from "./questions.tsx";
import { Shares } from "./shares.tsx";

const DAYS = { week: 7, month: 30, quarter: 90 };
const REFRESH_MS = 30_000;

export function UsagePage(): ReactNode {
  const t = useText();
  const [period, setPeriod] = useState<keyof typeof DAYS>("month");
  const today = dayOf(Date.now());
  const dates = Array.from({ length: DAYS[period] }, (_, back) => dateOf(today - back)).reverse();
  const [since = ""] = dates;
  const { data, error, refetch } = useQuery({
    queryKey: ["usage", since],
    queryFn: () => read<TeamUsage>(`usage?since=${since}`),
    refetchInterval: REFRESH_MS,
  });
  const choice = (
    <Choice options={["week", "month", "quarter"]} labels={t.usagePeriods} value={period} onChange={setPeriod} />
  );
  return (
    <PageFrame>
      <Section title={t.teamUsage} aside={choice}>
        {error && <Problem error={error} onRetry={refetch} />}
        {!error && !data?.day.length && (
          <div className="panel grid h-46 place-items-center p-6 text-center text-muted">
            {data ? t.usageNone : <Loading />}
          </div>
        )}
        {!error && !!data?.day.length && <Charts usage={data} dates={dates} />}
      </Section>
      <Questions list="unanswered" since={since} />
      <Questions list="down" since={since} />
    </PageFrame>
  );
}

/** A team that pays for no model is charted by its runs alone. */
function Charts({ usage, dates }: { usage: TeamUsage; dates: string[] }): ReactNode {
  const t = useText();
  const format = useFormat();
  const total = (figure: keyof typeof NO_USAGE): number => usage.day.reduce((sum, row) => sum + row[figure], 0);
  const byDay = (figure: keyof typeof NO_USAGE): { label: string; value: number }[] =>
    dates.map((date) => ({
      label: format.day(Date.parse(`${date}T00:00`)),
      value: (usage.day.find(({ key }) => key === date) ?? NO_USAGE)[figure],
    }));
  const isPriced = total("costUsd") > 0;
  const runs = ({ runs }: UsageRow): string => t.runCount(runs);
  const notes = [
    total("estimatedUsd") > 0 && t.usageEstimated(format.cost(total("estimatedUsd"))),
    total("unpricedCalls") > 0 && t.usageUnpriced(total("unpricedCalls")),
    t.usageDays,
  ];
  return (
    <>
      <div className="grid grid-cols-1 gap-3 md:grid-cols-2">
        {isPriced && <Bars title={t.costBy.day} bars={byDay("costUsd")} show={format.cost} colour="bg-info" />}
        <Bars title={t.runsBy.day} bars={byDay("runs")} show={format.count} colour="bg-primary" />
        {isPriced ? (
          <>
            <Shares title={t.costBy.person} rows={usage.person} figure="costUsd" remark={runs} />
            <Shares
              title={t.costBy.agent}
              rows={usage.agent.filter(({ modelCalls }) => modelCalls > 0)}
              figure="costUsd"
              remark={({ modelCalls }) => t.modelCallCount(modelCalls)}
            />
          </>
        ) : (
          <Shares title={t.runsBy.person} rows={usage.person} figure="runs" />
        )}
      </div>
      <p className="text-xs text-muted">{notes.filter(Boolean).join(" ")}</p>
    </>
  );
}
