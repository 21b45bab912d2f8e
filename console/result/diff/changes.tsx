import { type ReactNode, useMemo } from "react";
import { useText } from "../../language/text.ts";
import { Loading, Problem } from "../../ui/notices.tsx";
import { useDraft } from "../use-draft.ts";
import type { Comparison } from "./comparisons.ts";
import { DiffView } from "./diff-view.tsx";
import { diffsBetween, diffsInPatch } from "./file-diffs.ts";

export default function Changes({ run, comparison }: { run: string; comparison: Comparison }): ReactNode {
  const t = useText();
  const { patch } = comparison;
  const before = useDraft(run, comparison.before);
  const after = useDraft(run, patch ? undefined : comparison.after);
  const diffs = useMemo(() => {
    if (comparison.before) return before.data && after.data && diffsBetween(before.data, after.data);
    const file = patch ?? after.data?.[0];
    return file && diffsInPatch(file.bytes);
  }, [comparison.before, patch, before.data, after.data]);
  const failed = [before, after].find(({ error }) => error);
  if (failed?.error) {
    return (
      <div className="p-3">
        <Problem error={failed.error} onRetry={failed.refetch} />
      </div>
    );
  }
  if (before.isLoading || after.isLoading) return <Loading />;
  if (!diffs) return <p className="p-4 text-muted">{t.draftGone}</p>;
  const isCut = !patch && (comparison.before?.isCut || comparison.after?.isCut);
  return (
    <>
      {isCut && <p className="border-b px-4 py-2 text-[13px] text-muted">{t.draftCut}</p>}
      <DiffView diffs={diffs} />
    </>
  );
}
