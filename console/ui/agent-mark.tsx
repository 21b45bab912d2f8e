import { BookOpen, Braces, ChartColumn, Folder, Globe, Link2, Network, ShieldCheck, Sparkles } from "lucide-react";
import type { CSSProperties, ReactNode } from "react";
import { useTeam } from "../shell/team.ts";

const ICONS = new Map(
  Object.entries({
    orchestrator: Network,
    assistant: Sparkles,
    reviewer: ShieldCheck,
    docs: BookOpen,
    web: Globe,
    files: Folder,
    report: ChartColumn,
    run: Braces,
  }),
);

/** Red is left out, since it means failure. */
const HUES = [282, 240, 165, 65, 330, 200, 130, 305];

/** A style under which the colour `agent` is this agent's own, the same in the graph and in the timeline. */
export function useAgentColour(): (name: string) => CSSProperties {
  const { agents } = useTeam();
  return (name) =>
    ({ "--hue": HUES.at(agents.findIndex((agent) => agent.name === name) % HUES.length) }) as CSSProperties;
}

export function AgentMark({ name, small }: { name: string; small?: boolean }): ReactNode {
  const Icon = ICONS.get(useTeam().agents.find((agent) => agent.name === name)?.kind ?? "") ?? Link2;
  return (
    <span
      style={useAgentColour()(name)}
      className={`grid shrink-0 place-items-center bg-agent/14 text-agent ${small ? "size-5 rounded-md" : "size-7.5 rounded-lg"}`}
    >
      <Icon className={small ? "size-3" : ""} />
    </span>
  );
}
