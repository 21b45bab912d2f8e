import type { ReactNode } from "react";

interface Props {
  title: string;
  bars: readonly { label: string; value: number }[];
  show(value: number): string;
  colour: string;
}

export function Bars({ title, bars, show, colour }: Props): ReactNode {
  const highest = Math.max(...bars.map(({ value }) => value)) || 1;
  const labels = bars.map(({ label, value }) => `${label}: ${show(value)}`);
  return (
    <figure aria-label={title} className="panel p-4">
      <figcaption>
        <span className="block text-xs text-muted">{title}</span>
        <span className="text-2xl font-semibold tracking-tight tabular-nums">
          {show(bars.reduce((sum, { value }) => sum + value, 0))}
        </span>
      </figcaption>
      <div
        role="img"
        aria-label={labels.join(", ")}
        className={`mt-3 flex h-20 ${bars.length > 31 ? "gap-px" : "gap-[3px]"}`}
      >
        {bars.map(({ value }, index) => (
          <div key={index} title={labels[index]} className="flex grow items-end rounded-sm hover:bg-base-200">
            <div
              className={`min-h-0.5 grow rounded-t-sm ${value > 0 ? colour : "bg-base-300"}`}
              style={{ height: `${(100 * value) / highest}%` }}
            />
          </div>
        ))}
      </div>
      <p className="mt-1.5 flex justify-between text-[11px] text-muted">
        <span>{bars[0]?.label}</span>
        <span>{bars.at(-1)?.label}</span>
      </p>
    </figure>
  );
}
