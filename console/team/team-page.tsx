import type { ReactNode } from "react";
import { Documents } from "../documents/documents.tsx";
import { useText } from "../language/text.ts";
import { useStatuses, useTeam } from "../shell/team.ts";
import { Loading, Problem } from "../ui/notices.tsx";
import { PageFrame } from "../ui/page.tsx";
import { Section } from "../ui/section.tsx";
import { AgentPanel } from "./agent-panel.tsx";
import { Memory } from "./memory.tsx";
import { Trends } from "./trends.tsx";
import { Triggers } from "./triggers.tsx";

const GRID = "grid grid-cols-1 gap-3 md:grid-cols-2 xl:grid-cols-3";

export function TeamPage(): ReactNode {
  const t = useText();
  const { agents } = useTeam();
  const { data, error, refetch } = useStatuses();
  // Figures that can no longer be refreshed would pass for the present.
  const members = (error ? [] : (data ?? [])).flatMap((status) =>
    agents.filter(({ name }) => name === status.name).map((member) => ({ member, status })),
  );
  return (
    <PageFrame>
      <Section title={t.agents}>
        {error ? <Problem error={error} onRetry={refetch} /> : !data && <Loading />}
        <div className={GRID}>
          {members.map((props) => (
            <AgentPanel key={props.member.name} {...props} />
          ))}
        </div>
      </Section>
      <Documents statuses={members.map(({ status }) => status)} />
      <Triggers />
      {!error && <Trends />}
      {!error && <Memory />}
    </PageFrame>
  );
}
