import { Check, CircleDashed, Hand, X } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { type AuditedApproval, approvalsIn } from "../../src/core/task/audit.ts";
import { textOf } from "../../src/core/task/parts.ts";
import type { Run } from "../../src/react/index.ts";
import { useText } from "../language/text.ts";
import { JsonCode } from "./code.tsx";

const LOOKS = {
  approved: { icon: Check, tone: "text-success" },
  declined: { icon: X, tone: "text-error" },
  unanswered: { icon: CircleDashed, tone: "text-muted" },
};

type Exchange = AuditedApproval | { question: string; reply: string };

/** The history has the person's own answers, and the timeline what each approval was about, those of groups too. */
function exchangesOf({ history, timeline, result }: Run): Exchange[] {
  const approvals = approvalsIn(timeline, "", result?.run ?? "");
  const own = history.flatMap((answer, index): Exchange | [] => {
    const asked = history[index - 1];
    if (answer.role !== "ROLE_USER" || asked?.role !== "ROLE_AGENT") return [];
    const question = textOf(asked.parts);
    const at = approvals.findIndex(({ action, group, answeredAt }) => action === question && !group && answeredAt);
    return (at >= 0 && approvals.splice(at, 1)[0]) || { question, reply: textOf(answer.parts) };
  });
  return [...own, ...approvals];
}

/** The questions of a run that are closed, each with its answer. */
export function Exchanges({ run }: { run: Run }): ReactNode {
  const exchanges = useMemo(() => exchangesOf(run), [run]);
  return exchanges.map((exchange, index) =>
    "action" in exchange ? (
      <Approval key={index} approval={exchange} />
    ) : (
      <p key={index} className="flex gap-2 rounded-lg bg-base-200 px-3 py-2 text-[13px] text-muted">
        <Hand className="mt-0.5 size-3.5" />
        <span className="min-w-0">
          <span className="line-clamp-2">{exchange.question}</span>
          <span className="font-medium text-base-content">{exchange.reply}</span>
        </span>
      </p>
    ),
  );
}

function Approval({ approval: { answer, action, details, person } }: { approval: AuditedApproval }): ReactNode {
  const t = useText();
  if (answer === "open") return null;
  const { icon: Icon, tone } = LOOKS[answer];
  return (
    <div className="flex gap-2 rounded-lg bg-base-200 px-3 py-2 text-[13px]">
      <Icon className={`mt-0.5 size-3.5 ${tone}`} />
      <div className="min-w-0 grow">
        <p>
          <span className={`font-medium ${tone}`}>{t.approvalAnswers[answer]}</span>
          {person && <span className="text-muted"> · {person}</span>}
        </p>
        <p className="whitespace-pre-wrap">{action}</p>
        {details !== null && (
          <details className="mt-0.5">
            <summary className="-ml-1 w-fit rounded p-1 text-xs text-muted">{t.approvalSubject}</summary>
            <JsonCode value={details} />
          </details>
        )}
      </div>
    </div>
  );
}
