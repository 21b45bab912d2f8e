import type { ReactNode } from "react";
import { useText } from "../language/text.ts";
import { useTeam } from "../shell/team.ts";
import { AgentMark } from "../ui/agent-mark.tsx";
import { Scroll } from "../ui/scroll.tsx";

/** Stands in for the timeline until there is a run. */
export function Roster(): ReactNode {
  const t = useText();
  return (
    <Scroll className="grow px-5 py-4">
      <h2 className="caption">{t.roster}</h2>
      <ul className="mt-3 grid grid-cols-1 gap-3.5">
        {useTeam().agents.map(({ name, description }) => (
          <li key={name} className="flex gap-3">
            <AgentMark name={name} />
            <div className="min-w-0 text-[13px] leading-4.5">
              <p className="font-semibold">{name}</p>
              {description !== name && <p className="text-muted">{description}</p>}
            </div>
          </li>
        ))}
      </ul>
    </Scroll>
  );
}
