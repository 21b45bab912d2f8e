import type { ErrorInfo } from "../errors.ts";

/** The setting that a `budget_exceeded` names, such as `limits.time`. Its hint has it, in every release and at every hop. */
export function reachedLimit({ code, hint = "" }: Pick<ErrorInfo, "code" | "hint">): string | undefined {
  return code === "budget_exceeded" ? /^Raise (\S+), or set it to 0/.exec(hint)?.[1] : undefined;
}
