import { Trophy } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import type { TimelineEntry } from "../../src/core/task/extension.ts";
import { contendersOf, type Step, stepsOf } from "../../src/core/task/steps.ts";
import { useFormat } from "../language/format.ts";
import { useText } from "../language/text.ts";
import { AgentMark } from "../ui/agent-mark.tsx";
import { Section } from "../ui/section.tsx";
import { Pill } from "../ui/state-marks.tsx";

/** The agents that were given one job: whose result was taken, and what each cost. */
export function Contenders({ timeline }: { timeline: readonly TimelineEntry[] }): ReactNode {
  const t = useText();
  const format = useFormat();
  const contenders = useMemo(() => contendersOf(stepsOf(timeline)), [timeline]);
  if (contenders.length < 2) return null;
  function costOf({ costUsd, estimatedUsd, costsMore }: Step): string {
    if (costUsd === 0) return costsMore ? t.costUnknown : format.cost(0);
    const known = costUsd - estimatedUsd;
    const [least, most] = [known > 0 ? format.dollars(known) : "$0", format.dollars(costUsd)];
    if (costsMore) return t.atLeast(least);
    return estimatedUsd > 0 ? `${least} – ${most}` : most;
  }
  return (
    <Section title={t.contenders}>
      <ul className="panel divide-y text-[13px]">
        {contenders.map((step) => (
          <li key={step.key} className="flex h-10 items-center gap-2 px-3">
            <AgentMark name={step.agent} small />
            <span className="truncate font-medium">{step.agent}</span>
            {step.chosen ? (
              <Pill look={{ icon: Trophy, tone: "text-success" }}>{t.chosen}</Pill>
            ) : (
              <span className="shrink-0 text-xs text-muted">{step.state && t.states[step.state]}</span>
            )}
            <span className="ml-auto shrink-0 text-xs tabular-nums">{costOf(step)}</span>
          </li>
        ))}
      </ul>
    </Section>
  );
}
