import { FileText, Folder } from "lucide-react";
import { Fragment, type ReactNode } from "react";

interface Props<File> {
  /** In the order of their paths. */
  files: readonly File[];
  selected: File | undefined;
  aside(file: File): ReactNode;
  onSelect(path: string): void;
}

export function FileTree<File extends { path: string }>({ files, selected, aside, onSelect }: Props<File>): ReactNode {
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
                <span className="shrink-0 text-xs font-normal text-muted">{aside(file)}</span>
              </button>
            </li>
          </Fragment>
        );
      })}
    </ul>
  );
}
