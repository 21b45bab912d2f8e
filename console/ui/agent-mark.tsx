import { BookOpen, Braces, ChartColumn, Folder, Globe, Link2, Network, ShieldCheck, Sparkles } from "lucide-react";
import type { CSSProperties, ReactNode } from "react";
import { useTeam } from "../shell/team.ts";

/** By the id of a skill on the agent's card. The first that fits counts. */
const SKILL_ICONS = Object.entries({
  delegate: Network,
  review: ShieldCheck,
  documents: BookOpen,
  upload: Folder,
  search: Globe,
  report: ChartColumn,
});

const KIND_ICONS = new Map(Object.entries({ run: Braces, url: Link2 }));

/** Red is left out, since it means failure. */
const HUES = [282, 240, 165, 65, 330, 200, 130, 305];

/** A style under which the colour `agent` is this agent's own, the same in the graph and in the timeline. */
export function useAgentColour(): (name: string) => CSSProperties {
  const { agents } = useTeam();
  return (name) =>
    ({ "--hue": HUES.at(agents.findIndex((agent) => agent.name === name) % HUES.length) }) as CSSProperties;
}

export function AgentMark({ name, small }: { name: string; small?: boolean }): ReactNode {
  const { skills = [], kind = "url" } = useTeam().agents.find((agent) => agent.name === name) ?? {};
  const bySkill = SKILL_ICONS.find(([skill]) => skills.some(({ id }) => id === skill))?.[1];
  const Icon = bySkill ?? KIND_ICONS.get(kind) ?? Sparkles;
  return (
    <span
      style={useAgentColour()(name)}
      className={`grid shrink-0 place-items-center bg-agent/14 text-agent ${small ? "size-5 rounded-md" : "size-7.5 rounded-lg"}`}
    >
      <Icon className={small ? "size-3" : ""} />
    </span>
  );
}
