import type { ReactNode } from "react";
import { languageOf } from "../../src/core/text/language.ts";
import { language, useText } from "../language/text.ts";
import { useTeam } from "../shell/team.ts";
import { AgentMark } from "../ui/agent-mark.tsx";

const SHOWN = 3;

/** The skills' examples: those in the page's language first, and one from each agent before a second from any. */
export function Suggestions({ onPick }: { onPick(example: string): void }): ReactNode {
  const t = useText();
  const wanted = language.useValue();
  const { agents, edges, entry } = useTeam();
  const foreign = (text: string): number => Number(languageOf(text) !== wanted);
  const examples = agents
    .filter(({ name }) => name === entry || edges.some((edge) => edge.to === name && !edge.review))
    .flatMap(({ name, skills }) =>
      skills
        .flatMap((skill) => skill.examples ?? [])
        .sort((a, b) => foreign(a) - foreign(b))
        .map((text, rank) => ({ name, text, rank })),
    )
    .sort((a, b) => foreign(a.text) - foreign(b.text) || a.rank - b.rank)
    .filter(({ text }, index, all) => all.findIndex((other) => other.text === text) === index);
  if (examples.length === 0) return null;
  return (
    <div className="grid grid-cols-1 gap-1">
      <h2 className="caption px-1">{t.suggestions}</h2>
      {examples.slice(0, SHOWN).map(({ name, text }) => (
        <button
          key={text}
          type="button"
          onClick={() => onPick(text)}
          className="flex gap-2 rounded-lg p-1.5 text-left text-[13px] leading-5 hover:bg-base-content/4"
        >
          <AgentMark name={name} small />
          <span className="line-clamp-2">{text}</span>
        </button>
      ))}
    </div>
  );
}
