import { Download } from "lucide-react";
import { lazy, type ReactNode, Suspense, useMemo, useState } from "react";
import type { Work } from "../../src/core/task/drafts.ts";
import type { RunResult } from "../../src/react/index.ts";
import { useFormat } from "../language/format.ts";
import { useText } from "../language/text.ts";
import { Choice } from "../ui/choice.tsx";
import { Loading } from "../ui/notices.tsx";
import { OrElse } from "../ui/or-else.tsx";
import { type Delivered, saveZip } from "./delivered.ts";
import { type Comparison, comparisonsOf, isPatch } from "./diff/comparisons.ts";
import { FileTree } from "./file-tree.tsx";
import { FileView } from "./file-view.tsx";

const Changes = lazy(() => import("./diff/changes.tsx"));

const TABS = ["files", "changes"] as const;

interface Props {
  result: RunResult;
  files: readonly Delivered[];
  /** The reviews that these files came out of. */
  works: readonly Work[];
}

export function ZipButton({ result, files }: Omit<Props, "works">): ReactNode {
  const t = useText();
  if (files.every(({ url }) => url)) return null;
  return (
    <button type="button" className="btn btn-ghost text-primary btn-xs" onClick={() => saveZip(result, files)}>
      <Download className="size-3.5" />
      {t.downloadZip}
    </button>
  );
}

export function Files({ result, files, works }: Props): ReactNode {
  const t = useText();
  const comparisons = useMemo(() => comparisonsOf(works, files), [works, files]);
  const [tab, setTab] = useState<(typeof TABS)[number]>(files.every(isPatch) ? "changes" : "files");
  const [compared, setCompared] = useState(0);
  const comparison = tab === "changes" ? comparisons[compared] : undefined;
  function labelOf({ agent, before, after, patch }: Comparison): string {
    const rounds = [before, after].flatMap((draft) => (draft ? t.round(draft.round) : []));
    return agent ? `${agent} · ${rounds.join(" → ")}` : (patch?.path ?? "");
  }
  return (
    <div className="panel overflow-hidden">
      {comparisons.length > 0 && (
        <div className="flex items-center justify-between gap-3 border-b p-1.5">
          <Choice options={TABS} labels={t.views} value={tab} onChange={setTab} />
          {comparison && comparisons.length === 1 && (
            <span className="truncate pr-1.5 text-xs text-muted">{comparison.agent && labelOf(comparison)}</span>
          )}
          {comparison && comparisons.length > 1 && (
            <select
              aria-label={t.rounds}
              value={compared}
              onChange={(event) => setCompared(Number(event.target.value))}
              className="select h-7 w-auto min-w-0 select-sm"
            >
              {comparisons.map((one, index) => (
                <option key={index} value={index}>
                  {labelOf(one)}
                </option>
              ))}
            </select>
          )}
        </div>
      )}
      {comparison ? (
        <OrElse key={compared} instead={<p className="p-4 text-muted">{t.notShown}</p>}>
          <Suspense fallback={<Loading />}>
            <Changes run={result.run} comparison={comparison} />
          </Suspense>
        </OrElse>
      ) : (
        <Browser files={files} />
      )}
    </div>
  );
}

function Browser({ files }: Pick<Props, "files">): ReactNode {
  const format = useFormat();
  const [chosen, setChosen] = useState<string>();
  const file = files.find(({ path }) => path === chosen) ?? files[0];
  const size = ({ url, bytes }: Delivered): ReactNode => !url && format.bytes(bytes.length);
  return (
    <>
      {files.length > 1 && <FileTree files={files} selected={file} onSelect={setChosen} aside={size} />}
      {file && <FileView key={file.path} file={file} />}
    </>
  );
}
