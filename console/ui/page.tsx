import type { ReactNode } from "react";

/** A page of sections, one below the other, that scrolls as a whole. */
export function PageFrame({ narrow, children }: { narrow?: boolean; children: ReactNode }): ReactNode {
  return (
    <main className="relative min-h-0 grow overflow-y-auto">
      <div
        className={`mx-auto grid ${narrow ? "max-w-3xl" : "max-w-7xl"} grid-cols-1 gap-7 p-4 sm:p-6 [&>section>div>h2]:text-[15px] [&>section>div>h2]:text-base-content`}
      >
        {children}
      </div>
    </main>
  );
}
