import { CircleAlert, type LucideIcon, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { languageOf } from "../../src/core/text/language.ts";
import { useMeaning } from "../language/errors.ts";
import { useText } from "../language/text.ts";

/** Hints name commands and keys between backticks. */
function withCode(text: string): ReactNode {
  return text.split(/`([^`\n]+)`/).map((piece, index) =>
    index % 2 === 0 ? (
      piece
    ) : (
      <code key={index} className="inline-code">
        {piece}
      </code>
    ),
  );
}

export function Empty({ icon: Icon, title, hint }: { icon: LucideIcon; title: string; hint: string }): ReactNode {
  return (
    <div className="m-auto grid max-w-xs justify-items-center gap-1 p-6 text-center">
      <span className="mb-2 rounded-xl bg-primary/10 p-2.5 text-primary">
        <Icon className="size-5" />
      </span>
      <p className="font-semibold">{title}</p>
      <p className="text-balance text-muted">{withCode(hint)}</p>
    </div>
  );
}

export function Loading({ label }: { label?: string }): ReactNode {
  const t = useText();
  return (
    <p role="status" className="flex items-center justify-center gap-2 p-6 text-muted">
      <span className="loading loading-xs shrink-0 loading-spinner" />
      {label ?? t.loading}
    </p>
  );
}

export function Warning({ children }: { children: ReactNode }): ReactNode {
  return (
    <p role="status" className="flex gap-2 rounded-lg bg-warning/10 px-3 py-2 text-[13px] text-warning">
      <TriangleAlert className="mt-0.5" />
      <span className="min-w-0">{children}</span>
    </p>
  );
}

interface ProblemProps {
  error: { code?: string; message: string; hint?: string | undefined };
  onRetry?: () => void;
}

export function Problem({ error, onRetry }: ProblemProps): ReactNode {
  const t = useText();
  const translated: Record<string, [string, string]> = {
    unreachable: [t.unreachable, t.unreachableHint],
    task_not_found: [t.noSuchRun, t.noSuchRunHint],
  };
  const own = new Map(Object.entries(translated)).get(error.code ?? "");
  const [message, hint] = own ?? [error.message, error.hint];
  const meaning = useMeaning()(error.code, message);
  return (
    <div role="alert" className="flex gap-2.5 rounded-box border border-error/30 bg-error/5 p-3.5">
      <CircleAlert className="mt-0.5 text-error" />
      <div className="grid min-w-0 grid-cols-1 justify-items-start gap-1 *:max-w-full">
        <p className="font-medium whitespace-pre-wrap">{withCode(meaning ?? message)}</p>
        {meaning && (
          <p lang="en" className="whitespace-pre-wrap text-muted">
            {withCode(message)}
          </p>
        )}
        {hint && (
          <p lang={languageOf(hint)} className="text-muted">
            {withCode(hint)}
          </p>
        )}
        {error.code && <code className="text-xs text-muted">{error.code}</code>}
        {onRetry && (
          <button type="button" className="btn plain mt-1 btn-sm" onClick={() => onRetry()}>
            {t.retry}
          </button>
        )}
      </div>
    </div>
  );
}
