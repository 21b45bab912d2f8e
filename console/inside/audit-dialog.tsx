import { useQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import type { Audit, AuditedApproval, AuditedDecision } from "../../src/core/task/audit.ts";
import { type Format, useFormat } from "../language/format.ts";
import { type Text, useText } from "../language/text.ts";
import { save } from "../result/delivered.ts";
import { read } from "../shell/api.ts";
import { Dialog } from "../ui/dialog.tsx";
import { Loading, Problem } from "../ui/notices.tsx";
import { Section } from "../ui/section.tsx";
import { VirtualList } from "../ui/virtual-list.tsx";

interface Line {
  what: string;
  details?: string | undefined;
  facts: (string | false | null | undefined)[];
  outcome?: string;
  tone?: string | undefined;
}

const [GOOD, OPEN, BAD] = ["text-success", "text-warning", "text-error"];
const TONES = { allow: GOOD, approved: GOOD, passed: GOOD, deny: BAD, declined: BAD, rejected: BAD };
const toneOf = (outcome: string): string => TONES[outcome as keyof typeof TONES] ?? OPEN;

function linesOf(audit: Audit, t: Text, format: Format): Record<keyof Text["auditParts"], Line[]> {
  const action = ({ action, details, at, agent }: AuditedDecision | AuditedApproval, ...facts: Line["facts"]) => ({
    what: action,
    details: typeof details === "string" ? details : JSON.stringify(details).replace(/^(null|\{\})$/, ""),
    facts: [format.moment(Date.parse(at)), agent, ...facts],
  });
  return {
    decisions: audit.decisions.map((ruled) => ({
      ...action(
        ruled,
        ruled.risk && t.auditRisks[ruled.risk],
        ruled.rule ? `${ruled.rule.place} { ${ruled.rule.text} }` : t.auditNoRule,
      ),
      outcome: t.auditRulings[ruled.decision],
      tone: toneOf(ruled.decision),
    })),
    approvals: audit.approvals.map((approval) => ({
      ...action({ ...approval, at: approval.answeredAt ?? approval.at }, approval.group),
      outcome: [t.auditAnswers[approval.answer], approval.person].filter(Boolean).join(" · "),
      tone: toneOf(approval.answer),
    })),
    verdicts: audit.verdicts.map(({ reviewer, worker, round, outcome, verified }) => ({
      what: worker ? `${reviewer} → ${worker}` : reviewer,
      facts: [round !== undefined && t.round(round), verified ? t.verified : t.notVerified],
      outcome: t.outcomes[outcome],
      tone: toneOf(outcome),
    })),
    files: audit.files.map(({ agent, name }) => ({ what: name, facts: [agent] })),
    cost: audit.usageByAgent.map(({ agent, modelCalls, inputTokens, outputTokens, costUsd }) => ({
      what: agent,
      facts: [t.modelCallCount(modelCalls), t.tokenCount(inputTokens + outputTokens)],
      outcome: costUsd === null ? t.unknown : format.cost(costUsd),
    })),
  };
}

export function AuditDialog({ run, onClose }: { run: string; onClose(): void }): ReactNode {
  const t = useText();
  const format = useFormat();
  const { data, error, refetch } = useQuery({
    queryKey: ["audit", run],
    queryFn: () => read<Audit>(`runs/${run}/audit`),
    gcTime: 0,
  });
  const parts = useMemo(
    () =>
      Object.entries<Line[]>(data ? linesOf(data, t, format) : {})
        .filter(([, lines]) => lines.length > 0)
        .map(([name, lines]) => ({
          title: t.auditParts[name as keyof Text["auditParts"]],
          lines: lines.map((line, index) => ({ ...line, key: String(index) })),
        })),
    [data, t, format],
  );
  const name = `audit-${run.slice(-8)}.json`;
  const footer = data && (
    <button
      type="button"
      className="btn plain justify-self-end btn-sm"
      onClick={() => save(name, new TextEncoder().encode(JSON.stringify(data, undefined, 2)))}
    >
      <Download className="size-3.5" />
      {t.download("JSON")}
    </button>
  );
  return (
    <Dialog title={t.audit} subtitle={t.auditHint} footer={footer} onClose={onClose}>
      {error && <Problem error={error} onRetry={refetch} />}
      {!data && !error && <Loading />}
      {data && parts.length === 0 && <p className="text-muted">{t.auditNothing}</p>}
      {parts.map(({ title, lines }) => (
        <Section key={title} title={title}>
          <div className="panel flex max-h-72 flex-col overflow-hidden pt-2">
            <VirtualList label={title} items={lines} rowPx={48}>
              {AuditLine}
            </VirtualList>
          </div>
        </Section>
      ))}
    </Dialog>
  );
}

function AuditLine({ what, details, facts, outcome, tone = "" }: Line & { key: string }): ReactNode {
  return (
    <div className="flex gap-3 px-2 py-1.5">
      <div className="min-w-0 grow">
        <p className="line-clamp-3 text-[13px] leading-5">
          <span className="font-medium">{what}</span>{" "}
          {details && <code className="text-xs wrap-anywhere">{details}</code>}
        </p>
        <p className="text-xs leading-4 text-muted">{facts.filter(Boolean).join(" · ")}</p>
      </div>
      <p className={`max-w-1/3 shrink-0 text-right text-xs leading-5 font-medium tabular-nums ${tone}`}>{outcome}</p>
    </div>
  );
}
