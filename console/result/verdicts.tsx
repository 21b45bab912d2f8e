import { useQuery } from "@tanstack/react-query";
import { BadgeAlert, BadgeCheck, Check, ChevronRight, CircleDashed, Minus, X } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import type { Verdict } from "../../src/core/agent/content.ts";
import type { JsonObject } from "../../src/core/json.ts";
import type { TimelineEntry } from "../../src/core/task/extension.ts";
import { notedVerdicts, objectsIn, shown } from "../../src/core/task/notes.ts";
import { isEnded } from "../../src/core/task/wire.ts";
import type { RunResult } from "../../src/react/index.ts";
import { useText } from "../language/text.ts";
import { read } from "../shell/api.ts";
import { Section } from "../ui/section.tsx";
import { type Look, Pill, REVIEW_LOOKS } from "../ui/state-marks.tsx";

const CHECK_LOOKS: Record<Verdict["outcome"] | "skipped", Look> = {
  skipped: { icon: Minus, tone: "text-muted" },
  passed: { icon: Check, tone: "text-success" },
  rejected: { icon: X, tone: "text-error" },
  unchecked: { icon: CircleDashed, tone: "text-warning" },
};

/** A run that goes on, or was cut off, has its verdicts only on its timeline. Those of the latter the server checks. */
export function useVerdicts(
  result: RunResult,
  timeline: readonly TimelineEntry[],
): { noted: Verdict[]; settled: Verdict[] | undefined; isLoading: boolean } {
  const noted = useMemo(() => notedVerdicts(timeline), [timeline]);
  const checked = useQuery({
    queryKey: ["verdicts", result.run, noted.length],
    enabled: isEnded(result.state) && result.verdicts.length === 0 && noted.length > 0,
    staleTime: Infinity,
    queryFn: () => read<Verdict[]>(`runs/${result.run}/verdicts`),
  });
  return { noted, settled: result.verdicts.length > 0 ? result.verdicts : checked.data, isLoading: checked.isLoading };
}

export function Verdicts({ result, timeline }: { result: RunResult; timeline: readonly TimelineEntry[] }): ReactNode {
  const t = useText();
  const { noted, settled } = useVerdicts(result, timeline);
  const verdicts = settled ?? noted;
  if (verdicts.length === 0) return null;
  const severalWorkers = verdicts.some(({ worker }) => worker !== verdicts[0]?.worker);
  return (
    <Section title={t.review}>
      <ol className="panel divide-y overflow-hidden">
        {verdicts.map(({ reviewer, worker, outcome, verified, checks, round }, index) => (
          <li key={index}>
            <details open={index === verdicts.length - 1} className="group">
              <summary className="flex flex-wrap items-center gap-x-2 gap-y-1 px-3 py-2 text-[13px] hover:bg-base-200">
                <ChevronRight className="size-3.5 text-muted transition group-open:rotate-90" />
                <Pill look={REVIEW_LOOKS[outcome]}>{t.outcomes[outcome]}</Pill>
                <span className="grow basis-0 truncate">
                  <span className="font-medium">{reviewer}</span>
                  {severalWorkers && worker && <span className="text-muted"> · {worker}</span>}
                  {round !== undefined && <span className="text-muted"> · {t.round(round)}</span>}
                </span>
                <span
                  className={`flex shrink-0 items-center gap-1 text-xs @max-md:w-full @max-md:pl-6.5 ${settled && !verified ? "text-error" : "text-muted"}`}
                >
                  {verified ? <BadgeCheck className="size-3.5 text-success" /> : <BadgeAlert className="size-3.5" />}
                  {verified ? t.verified : settled ? t.notVerified : t.notYetVerified}
                </span>
              </summary>
              <ul className="grid grid-cols-1 gap-1 pr-3 pb-3 pl-9.5 text-xs leading-5">
                {checks.map((check) => (
                  <CheckRow key={shown(check.name)} check={check} />
                ))}
              </ul>
            </details>
          </li>
        ))}
      </ol>
    </Section>
  );
}

export function CheckRow({ check }: { check: JsonObject }): ReactNode {
  const t = useText();
  const outcome = (["passed", "rejected", "skipped"] as const).find((known) => known === check.outcome) ?? "unchecked";
  const { icon: Icon, tone } = CHECK_LOOKS[outcome];
  const findings = objectsIn(check.findings).map(
    ({ file, line, message }) => `${file ? `${[file, line].filter(Boolean).join(":")}: ` : ""}${shown(message)}`,
  );
  return (
    <li className="flex gap-2">
      <Icon role="img" aria-label={t.outcomes[outcome]} className={`mt-[3px] size-3.5 ${tone}`} />
      <div className="min-w-0 grow">
        <span className="mr-2 font-medium">{shown(check.name)}</span>
        <span className="text-muted">{[check.summary, check.hint].filter(Boolean).map(shown).join(" ")}</span>
        {check.method === "read" && <span className="ml-2 text-warning">{t.readByModel}</span>}
        <ul>
          {objectsIn(check.items).map(({ requirement, met, reason }) => (
            <CheckRow
              key={shown(requirement)}
              check={{
                name: requirement,
                summary: reason,
                outcome: met ? "passed" : met === false ? "rejected" : "unchecked",
              }}
            />
          ))}
        </ul>
        {findings.length > 0 && (
          <p className="my-1 rounded-md bg-base-200 px-2 py-1.5 font-mono text-[11px] leading-4 whitespace-pre-wrap">
            {findings.join("\n")}
          </p>
        )}
      </div>
    </li>
  );
}
