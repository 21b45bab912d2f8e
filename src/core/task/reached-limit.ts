import type { ErrorInfo } from "../errors.ts";

/** The codes by which a limit or a quota refuses a model call. They fail the whole run, whoever catches them. */
export const OVER_LIMIT = ["budget_exceeded", "quota_exceeded", "price_unknown"] as const;

/** The setting that a `budget_exceeded` names, such as `limits.time`. Its hint has it, in every release and at every hop. */
export function reachedLimit({ code, hint = "" }: Pick<ErrorInfo, "code" | "hint">): string | undefined {
  return code === "budget_exceeded" ? /^Raise (\S+), or set it to 0/.exec(hint)?.[1] : undefined;
}
