import type { ReactNode } from "react";

interface Props<Option extends string> {
  options: readonly Option[];
  labels: Record<NoInfer<Option>, string>;
  value: Option;
  onChange(value: NoInfer<Option>): void;
}

export function Choice<Option extends string>({ options, labels, value, onChange }: Props<Option>): ReactNode {
  return (
    <div className="flex shrink-0 rounded-lg bg-base-content/6 p-0.5">
      {options.map((option) => (
        <button
          key={option}
          type="button"
          aria-pressed={option === value}
          onClick={() => onChange(option)}
          className="h-6 rounded-md px-2.5 text-xs font-medium text-muted aria-pressed:bg-base-100 aria-pressed:text-base-content aria-pressed:shadow-xs"
        >
          {labels[option]}
        </button>
      ))}
    </div>
  );
}
