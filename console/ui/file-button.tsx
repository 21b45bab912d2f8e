import type { ReactNode } from "react";

interface Props {
  label: string;
  className: string;
  /** It takes one file, or one whole folder, and otherwise any number of files. */
  single?: boolean;
  folder?: boolean;
  onFiles(files: File[]): void;
  children: ReactNode;
}

export function FileButton({ label, className, single, folder, onFiles, children }: Props): ReactNode {
  return (
    <label title={label} className={`btn relative btn-sm outline-primary has-focus-visible:outline-2 ${className}`}>
      {children}
      <input
        type="file"
        multiple={!single}
        {...(folder && { webkitdirectory: "" })}
        aria-label={label}
        className="sr-only"
        onChange={({ target }) => {
          onFiles([...(target.files ?? [])]);
          // Otherwise choosing the same file again is no change.
          target.value = "";
        }}
      />
    </label>
  );
}
