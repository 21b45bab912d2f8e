import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { QuotaState } from "../../src/core/task/quota.ts";
import type { RunResult } from "../../src/react/index.ts";
import { useFormat } from "../language/format.ts";
import { useText } from "../language/text.ts";
import { read } from "../shell/api.ts";

/** Other tabs and the command line spend it too. */
const REFRESH_MS = 30_000;

/** Nothing for a person who has no quota. */
export function Quota({ current }: { current: RunResult | null }): ReactNode {
  const t = useText();
  const format = useFormat();
  const { data, error } = useQuery({
    queryKey: ["quota", current?.run, current?.state],
    queryFn: () => read<QuotaState | null>("quota"),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => state.data !== null && REFRESH_MS,
  });
  if (!data || error) return null;
  const share = data.leftUsd / data.costUsd || 0;
  // To the cent, but never rounded up to money that is not there.
  const left = data.leftUsd < 0.1 ? data.leftUsd : Math.floor(data.leftUsd * 100 + 1e-6) / 100;
  return (
    <section aria-label={t.yourQuota} className="grid shrink-0 gap-1 px-4 pb-3 text-[11px] text-muted tabular-nums">
      <div className="h-1 rounded-full bg-base-content/8">
        <div
          className={`h-1 rounded-full ${share < 0.2 ? "bg-warning" : "bg-primary"}`}
          style={{ width: `${share * 100}%` }}
        />
      </div>
      <p className="flex flex-wrap justify-between gap-x-3">
        <span className={share < 0.2 ? "font-medium text-warning" : ""}>
          {t.quotaLeft(format.cost(left), format.cost(data.costUsd))}
        </span>
        <span>{t.quotaResets(format.dateTime(Date.parse(data.resetsAt)))}</span>
      </p>
    </section>
  );
}
