import { Search } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { useText } from "../language/text.ts";
import { Empty, Loading, Problem } from "../ui/notices.tsx";
import { VirtualList } from "../ui/virtual-list.tsx";
import type { PastRun } from "./past-runs.ts";
import { useSearch } from "./use-search.ts";

export function FoundRuns({ search, children }: { search: string; children(run: PastRun): ReactNode }): ReactNode {
  const t = useText();
  const { runs, error, hasMore, isReading, readMore } = useSearch(search);
  const onNearEnd = hasMore && !isReading && !error ? readMore : undefined;
  useEffect(() => {
    if (runs?.length === 0) onNearEnd?.();
  }, [runs, onNearEnd]);
  const standing = error ? (
    <div className="p-3">
      <Problem error={error} onRetry={readMore} />
    </div>
  ) : (
    (!runs || isReading) && <Loading label={runs && t.searchingOlder} />
  );
  if (!runs?.length) {
    return (
      <div className="grid min-h-0 grow content-center overflow-hidden">
        {standing || (!hasMore && <Empty icon={Search} title={t.noMatches} hint={t.noMatchesHint} />)}
      </div>
    );
  }
  return (
    <>
      <h2 aria-live="polite" className="caption mt-2 h-6 shrink-0 px-4 pt-1">
        {(hasMore ? t.runCountSoFar : t.runCount)(runs.length)}
      </h2>
      <VirtualList label={t.runs} items={runs} rowPx={58} onNearEnd={onNearEnd}>
        {children}
      </VirtualList>
      {standing}
    </>
  );
}
