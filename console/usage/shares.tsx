import { type ReactNode, useMemo } from "react";
import type { UsageRow } from "../../src/core/task/usage.ts";
import { useFormat } from "../language/format.ts";
import { VirtualList } from "../ui/virtual-list.tsx";

interface Props {
  title: string;
  /** The largest first. */
  rows: readonly UsageRow[];
  figure: "costUsd" | "runs";
  remark?(row: UsageRow): string;
}

/** A bar for each name, as long as its share of the largest. */
export function Shares({ title, rows, figure, remark }: Props): ReactNode {
  const format = useFormat();
  const largest = useMemo(() => rows.reduce((most, row) => Math.max(most, row[figure]), 0), [rows, figure]);
  const [show, colour] = figure === "runs" ? [format.count, "bg-primary"] : [format.cost, "bg-info"];
  return (
    <figure aria-label={title} className="panel flex max-h-80 flex-col overflow-hidden">
      <figcaption className="px-4 pt-4 pb-1 text-xs text-muted">{title}</figcaption>
      <VirtualList label={title} items={rows} rowPx={42}>
        {(row) => (
          <div className="grid grid-cols-1 gap-1 px-2 py-1.5 text-[13px] tabular-nums">
            <p className="flex items-baseline gap-2">
              <span className="truncate font-medium">{row.key}</span>
              <span className="shrink-0 grow text-xs text-muted">{remark?.(row)}</span>
              <span className="shrink-0">{show(row[figure])}</span>
            </p>
            <div className="h-1.5 rounded-full bg-base-content/6">
              <div
                className={`h-1.5 rounded-full ${colour}`}
                style={{ width: `${(100 * row[figure]) / largest || 0}%` }}
              />
            </div>
          </div>
        )}
      </VirtualList>
    </figure>
  );
}
