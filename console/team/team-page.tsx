import type { ReactNode } from "react";
import { useText } from "../language/text.ts";
import { useStatuses, useTeam } from "../shell/team.ts";
import { Loading, Problem } from "../ui/notices.tsx";
import { Section } from "../ui/section.tsx";
import { AgentPanel } from "./agent-panel.tsx";
import { Documents } from "./documents.tsx";
import { Trends } from "./trends.tsx";

const GRID = "grid grid-cols-1 gap-3 md:grid-cols-2 xl:grid-cols-3";

export function TeamPage({ admin }: { admin: boolean }): ReactNode {
  const t = useText();
  const { agents } = useTeam();
  const { data, error, refetch } = useStatuses();
  // Figures that can no longer be refreshed would pass for the present.
  const members = (error ? [] : (data ?? [])).flatMap((status) =>
    agents.filter(({ name }) => name === status.name).map((member) => ({ member, status })),
  );
  const libraries = members.filter(({ status }) => status.documents);
  return (
    <main className="relative min-h-0 grow overflow-y-auto">
      <div className="mx-auto grid max-w-7xl grid-cols-1 gap-7 p-4 sm:p-6 [&_section>div>h2]:text-[15px] [&_section>div>h2]:text-base-content">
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
              <Documents key={status.name} status={status} admin={admin} />
            ))}
          </Section>
        )}
      </div>
    </main>
  );
}
