import { useMutation, useQueryClient } from "@tanstack/react-query";
import { Ban, ChevronRight, CircleCheck, CircleX } from "lucide-react";
import type { ReactNode } from "react";
import { isObject, type Json } from "../../src/core/json.ts";
import type { Approval, DecidedApproval, Decision } from "../../src/core/task/approval.ts";
import { useFormat } from "../language/format.ts";
import { useText } from "../language/text.ts";
import { JsonCode } from "../result/code.tsx";
import { agentPath, post } from "../shell/api.ts";
import { useStandingError, useTeam } from "../shell/team.ts";
import { AgentMark } from "../ui/agent-mark.tsx";
import { Fact, Facts } from "../ui/facts.tsx";
import { Moment } from "../ui/moment.tsx";
import { Problem } from "../ui/notices.tsx";
import { Pill } from "../ui/state-marks.tsx";

const APPROVED = { icon: CircleCheck, tone: "text-success" };
const DECLINED = { icon: CircleX, tone: "text-error" };
const CLOSED = { icon: Ban, tone: "text-muted" };

interface Props {
  approval: Approval;
  isOpen: boolean;
  decided: DecidedApproval | undefined;
}

export function ApprovalCard({ approval, isOpen, decided }: Props): ReactNode {
  const { id, agent, action, until } = approval;
  const t = useText();
  const queries = useQueryClient();
  const { client } = useTeam();
  const answer = useMutation({
    mutationFn: (approved: boolean) => post<Decision>(agentPath(agent, `approvals/${id}`), { approved }),
    onSettled: () => void queries.invalidateQueries({ queryKey: ["news"] }),
  });
  const error = useStandingError(answer.error);
  const outcome = decided ?? (answer.data && { approved: answer.data.approved, decidedBy: client.name });
  const button = (approved: boolean, look: string): ReactNode => (
    <button
      type="button"
      className={`btn px-4 btn-sm ${look}`}
      onClick={() => answer.isPending || answer.mutate(approved)}
    >
      {approved ? t.approve : t.decline}
    </button>
  );
  return (
    <article aria-label={action} className="panel">
      <div className="grid grid-cols-1 gap-3 p-4">
        <h3 className="flex items-start gap-2.5 text-[15px] font-semibold">
          <AgentMark name={agent} />
          <span className="min-w-0 self-center whitespace-pre-wrap">{action}</span>
        </h3>
        <Asked approval={approval}>
          <Fact name={t.deadline}>{until ? <Moment at={until} /> : t.noDeadline}</Fact>
        </Asked>
        {error && <Problem error={error} />}
      </div>
      <div role="status" className="flex min-h-14 items-center gap-2 border-t px-4">
        {outcome ? <Outcome {...outcome} /> : !isOpen && <Pill look={CLOSED}>{t.noLongerWaiting}</Pill>}
        {!outcome && isOpen && button(true, "btn-primary")}
        {!outcome && isOpen && button(false, "plain")}
      </div>
    </article>
  );
}

export function DecidedRow({ approval }: { approval: DecidedApproval }): ReactNode {
  const t = useText();
  const format = useFormat();
  const { action, approved, decidedBy, decidedAt } = approval;
  const { icon: Icon, tone } = approved ? APPROVED : DECLINED;
  return (
    <details className="group">
      <summary className="flex items-start gap-2.5 rounded-box px-4 py-3">
        <Icon className={`mt-0.5 ${tone}`} />
        <span className="min-w-0 grow">
          <span className="block font-medium not-group-open:truncate">{action}</span>
          <span className="text-xs text-muted">
            {t.decidedBy(approved, decidedBy)} · {format.dateTime(decidedAt)}
          </span>
        </span>
        <ChevronRight className="mt-0.5 text-muted group-open:rotate-90" />
      </summary>
      <div className="grid grid-cols-1 gap-3 px-4 pb-4 sm:pl-10.5">
        <Asked approval={approval} />
      </div>
    </details>
  );
}

function Outcome({ approved, decidedBy }: Pick<DecidedApproval, "approved" | "decidedBy">): ReactNode {
  return (
    <span className="grid min-w-0 *:max-w-full *:overflow-hidden">
      <Pill look={approved ? APPROVED : DECLINED}>{useText().decidedBy(approved, decidedBy)}</Pill>
    </span>
  );
}

function Asked({
  approval: { details, person, agent, by },
  children,
}: {
  approval: Approval;
  children?: ReactNode;
}): ReactNode {
  const t = useText();
  return (
    <>
      <Details details={details} />
      <Facts>
        <Fact name={t.askedBy}>{person}</Fact>
        <Fact name={t.atAgent}>{agent}</Fact>
        <Fact name={t.group}>{by}</Fact>
        {children}
      </Facts>
    </>
  );
}

/** All of it is shown, since that is what gets approved. */
function Details({ details }: { details: Json }): ReactNode {
  if (details === null) return null;
  if (!isObject(details)) return <JsonCode value={details} />;
  return (
    <dl className="grid grid-cols-[fit-content(40%)_minmax(0,1fr)] gap-x-6 gap-y-1 rounded-lg bg-base-200 px-3 py-2.5 text-[13px] empty:hidden">
      {Object.entries(details).map(([name, value]) => (
        <div key={name} className="contents">
          <dt className="min-w-0 text-muted">{name}</dt>
          <dd className="font-medium whitespace-pre-wrap">
            {typeof value === "string" ? value : JSON.stringify(value, undefined, 2)}
          </dd>
        </div>
      ))}
    </dl>
  );
}
