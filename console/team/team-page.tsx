import type { ReactNode } from "react";
import { useText } from "../language/text.ts";
import { useStatuses, useTeam } from "../shell/team.ts";
import { Loading, Problem } from "../ui/notices.tsx";
import { PageFrame } from "../ui/page.tsx";
import { Section } from "../ui/section.tsx";
import { AgentPanel } from "./agent-panel.tsx";
import { Documents } from "./documents.tsx";
import { Trends } from "./trends.tsx";

const GRID = "grid grid-cols-1 gap-3 md:grid-cols-2 xl:grid-cols-3";

export function TeamPage(): ReactNode {
  const t = useText();
  const { agents, client } = useTeam();
  const { data, error, refetch } = useStatuses();
  // Figures that can no longer be refreshed would pass for the present.
  const members = (error ? [] : (data ?? [])).flatMap((status) =>
    agents.filter(({ name }) => name === status.name).map((member) => ({ member, status })),
  );
  const libraries = members.filter(({ status }) => status.documents);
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
      <Trends />
      {libraries.length > 0 && (
        <Section title={t.documents}>
          {libraries.map(({ status }) => (
            <Documents key={status.name} status={status} admin={client.admin} />
          ))}
        </Section>
      )}
    </PageFrame>
  );
}
