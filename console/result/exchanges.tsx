import { Hand } from "lucide-react";
import type { ReactNode } from "react";
import { textOf } from "../../src/core/task/parts.ts";
import type { Message } from "../../src/core/task/wire.ts";

/** The questions of a run that were answered, each with its answer. */
export function Exchanges({ history }: { history: readonly Message[] }): ReactNode {
  return history.map((answer, index) => {
    const question = history[index - 1];
    if (answer.role !== "ROLE_USER" || question?.role !== "ROLE_AGENT") return null;
    return (
      <p key={answer.messageId} className="flex gap-2 rounded-lg bg-base-200 px-3 py-2 text-[13px] text-muted">
        <Hand className="mt-0.5 size-3.5" />
        <span className="min-w-0">
          <span className="line-clamp-2">{textOf(question.parts)}</span>
          <span className="font-medium text-base-content">{textOf(answer.parts)}</span>
        </span>
      </p>
    );
  });
}
