import { type ReactNode, useState } from "react";
import { useText } from "../../language/text.ts";
import { VirtualList } from "../../ui/virtual-list.tsx";
import { FileTree } from "../file-tree.tsx";
import type { DiffLine, FileDiff } from "./file-diffs.ts";

const LOOKS: Record<string, string> = { "+": "bg-success/10", "-": "bg-error/10" };
const SIGNS: Record<string, string> = { "+": "text-success", "-": "text-error" };
/** A narrow screen has room for one of a line's two numbers. */
const NUMBER = "w-10 shrink-0 text-right text-muted select-none";

/** The changed files, and the lines of one of them. */
export function DiffView({ diffs }: { diffs: readonly FileDiff[] }): ReactNode {
  const t = useText();
  const [chosen, setChosen] = useState<string>();
  const diff = diffs.find(({ path }) => path === chosen) ?? diffs[0];
  if (!diff) return <p className="p-4 text-muted">{t.noChanges}</p>;
  const { path, lines, fate, renamedFrom } = diff;
  return (
    <>
      {diffs.length > 1 && (
        <FileTree files={diffs} selected={diff} onSelect={setChosen} aside={(file) => <Counts diff={file} />} />
      )}
      <div className="flex h-9 items-center gap-2 border-b px-3 text-xs">
        <span className="truncate font-mono">{renamedFrom ? `${renamedFrom} → ${path}` : path}</span>
        <span className="shrink-0 grow text-muted">{fate && t.fates[fate]}</span>
        <Counts diff={diff} />
      </div>
      {lines?.length ? (
        <div className="flex max-h-112 flex-col font-mono text-xs leading-5 *:p-0">
          <VirtualList key={path} label={t.views.changes} items={lines} rowPx={20}>
            {drawLine}
          </VirtualList>
        </div>
      ) : (
        <p className="p-4 text-muted">{lines ? t.noLinesChanged : t.notCompared}</p>
      )}
    </>
  );
}

function Counts({ diff: { lines = [] } }: { diff: FileDiff }): ReactNode {
  return (
    <span className="flex shrink-0 gap-1.5 tabular-nums">
      {Object.entries(SIGNS).map(([sign, tone]) => {
        const count = lines.filter((line) => line.sign === sign).length;
        return (
          count > 0 && (
            <span key={sign} className={tone}>
              {sign === "-" ? "−" : sign}
              {count.toLocaleString()}
            </span>
          )
        );
      })}
    </span>
  );
}

function drawLine({ sign, text, before, after }: DiffLine): ReactNode {
  if (sign === "@" || sign === "\\") {
    return <p className="bg-base-200 px-3 text-muted select-none">{sign === "@" ? "⋯" : <NoLineEnd />}</p>;
  }
  return (
    <p className={`flex ${LOOKS[sign] ?? ""}`}>
      <span className={`${NUMBER} ${after ? "@max-md:hidden" : ""}`}>{before}</span>
      <span className={`${NUMBER} ${after ? "" : "@max-md:hidden"}`}>{after}</span>
      <span className={`w-6 shrink-0 text-center select-none ${SIGNS[sign] ?? ""}`}>{sign}</span>
      <span className="min-w-0 pr-2 whitespace-pre-wrap">{text}</span>
    </p>
  );
}

function NoLineEnd(): ReactNode {
  return useText().noLineEnd;
}
