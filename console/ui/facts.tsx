import type { ReactNode } from "react";

export function Facts({ className = "", children }: { className?: string; children: ReactNode }): ReactNode {
  return <dl className={`flex flex-wrap gap-x-8 gap-y-2 text-[13px] ${className}`}>{children}</dl>;
}

export function Fact({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return (
    <div className="min-w-0">
      <dt className="text-[11px] text-muted">{name}</dt>
      <dd>{children}</dd>
    </div>
  );
}
