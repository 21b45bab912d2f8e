import type { ReactNode } from "react";

/** The lists load more as the focus moves down them, so Tab alone may never get past them. */
export function SkipTo({ id, label }: { id: string; label: string }): ReactNode {
  return (
    <button
      type="button"
      onClick={() => document.getElementById(id)?.focus()}
      className="m-3 mb-0 rounded-lg p-2 font-medium text-primary not-focus:sr-only"
    >
      {label}
    </button>
  );
}
