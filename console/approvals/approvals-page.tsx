import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Inbox } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Approval, DecidedApproval } from "../../src/core/task/approval.ts";
import { useText } from "../language/text.ts";
import { read } from "../shell/api.ts";
import { useNews } from "../shell/team.ts";
import { Empty, Loading, Problem, Warning } from "../ui/notices.tsx";
import { PageFrame } from "../ui/page.tsx";
import { Section } from "../ui/section.tsx";
import { ApprovalCard, DecidedRow } from "./approval-card.tsx";

/** A card keeps its place until the page is left, so that another never slides under a finger that is about to approve. */
function useSeen(open: readonly Approval[]): Approval[] {
  const [seen, setSeen] = useState<Approval[]>([]);
  const known = new Set(seen.map(({ id }) => id));
  const fresh = open.filter(({ id }) => !known.has(id));
  if (fresh.length > 0) setSeen([...seen, ...fresh]);
  return seen;
}

export function ApprovalsPage(): ReactNode {
  const t = useText();
  const { data: news, error, refetch } = useNews();
  const seen = useSeen(news?.approvals ?? []);
  const { data: decided = [] } = useQuery({
    queryKey: ["decided", news?.decided],
    queryFn: () => read<DecidedApproval[]>("approvals/decided"),
    enabled: !!news,
    placeholderData: keepPreviousData,
  });
  const open = new Set(news?.approvals.map(({ id }) => id));
  const silent = news?.silent ?? [];
  return (
    <PageFrame narrow>
      <Section title={t.waitingForYou}>
        {error ? <Problem error={error} onRetry={refetch} /> : !news && <Loading />}
        {silent.length > 0 && <Warning>{t.silentAgents(silent.join(", "))}</Warning>}
        {seen.map((approval) => (
          <ApprovalCard
            key={approval.id}
            approval={approval}
            isOpen={open.has(approval.id) || silent.includes(approval.agent)}
            decided={decided.find(({ id }) => id === approval.id)}
          />
        ))}
        {news && !error && seen.length === 0 && silent.length === 0 && (
          <div className="panel py-4">
            <Empty icon={Inbox} title={t.noApprovals} hint={t.noApprovalsHint} />
          </div>
        )}
      </Section>
      {decided.length > 0 && (
        <Section
          title={t.decided}
          aside={
            <span className="text-xs text-muted">
              {t.latestOf(decided.length, Math.max(decided.length, news?.decided ?? 0))}
            </span>
          }
        >
          <div className="panel divide-y">
            {decided.map((approval) => (
              <DecidedRow key={approval.id} approval={approval} />
            ))}
          </div>
        </Section>
      )}
    </PageFrame>
  );
}
