import { Download, FileText, Folder } from "lucide-react";
import { Fragment, type ReactNode, useMemo, useState } from "react";
import type { TimelineEntry } from "../../src/core/task/extension.ts";
import type { Part } from "../../src/core/task/wire.ts";
import { draftsOf } from "../activity/notes.ts";
import { useFormat } from "../language/format.ts";
import { useText } from "../language/text.ts";
import { Section } from "../ui/section.tsx";
import { type Delivered, deliveredOf, saveZip } from "./delivered.ts";
import { FileView } from "./file-view.tsx";

interface Props {
  run: string;
  parts: readonly Part[];
  timeline: readonly TimelineEntry[];
}

export function Files({ run, parts, timeline }: Props): ReactNode {
  const t = useText();
  const files = useMemo(() => deliveredOf(parts), [parts]);
  const drafts = useMemo(() => draftsOf(timeline), [timeline]);
  const [chosen, setChosen] = useState<string>();
  const file = files.find(({ path }) => path === chosen) ?? files[0];
  const zip = (
    <button
      type="button"
      className="btn btn-ghost text-primary btn-xs"
      onClick={() => saveZip(`run-${run.slice(0, 8)}.zip`, files)}
    >
      <Download className="size-3.5" />
      {t.downloadZip}
    </button>
  );
  return (
    <Section title={t.files} aside={files.some(({ url }) => !url) && zip}>
      <div className="panel overflow-hidden">
        {files.length > 1 && <Tree files={files} selected={file} onSelect={setChosen} />}
        {file && <FileView key={file.path} file={file} drafts={drafts} />}
      </div>
    </Section>
  );
}

interface TreeProps {
  files: readonly Delivered[];
  selected: Delivered | undefined;
  onSelect(path: string): void;
}

function Tree({ files, selected, onSelect }: TreeProps): ReactNode {
  const format = useFormat();
  const indent = (depth: number) => ({ paddingLeft: 8 + depth * 16 });
  return (
    <ul className="max-h-48 overflow-y-auto border-b p-1 text-[13px] leading-6">
      {files.map((file, index) => {
        const steps = file.path.split("/");
        const folders = steps
          .slice(0, -1)
          .map((name, depth) => ({ name, depth, path: `${steps.slice(0, depth + 1).join("/")}/` }));
        return (
          <Fragment key={file.path}>
            {folders
              .filter(({ path }) => !files[index - 1]?.path.startsWith(path))
              .map(({ name, depth, path }) => (
                <li key={path} style={indent(depth)} className="flex items-center gap-2 text-muted">
                  <Folder className="size-3.5" />
                  {name}
                </li>
              ))}
            <li>
              <button
                type="button"
                aria-current={file === selected || undefined}
                onClick={() => onSelect(file.path)}
                style={indent(folders.length)}
                className="flex w-full items-center gap-2 rounded-md pr-2 text-left hover:bg-base-200 aria-[current]:bg-primary/9 aria-[current]:font-medium"
              >
                <FileText className="size-3.5 text-muted" />
                <span className="grow truncate">{steps.at(-1)}</span>
                {!file.url && (
                  <span className="shrink-0 text-xs font-normal text-muted">{format.bytes(file.bytes.length)}</span>
                )}
              </button>
            </li>
          </Fragment>
        );
      })}
    </ul>
  );
}
