import type { ReactNode } from "react";
import { brief } from "../../src/roles/autopilot/report.ts";
import { useFormat } from "../language/format.ts";
import { useText } from "../language/text.ts";
import { runLink } from "../shell/route.ts";
import { Dialog } from "../ui/dialog.tsx";
import { Problem, Warning } from "../ui/notices.tsx";
import { Section } from "../ui/section.tsx";
import { Pill, REVIEW_LOOKS } from "../ui/state-marks.tsx";
import { type BoardRow, holdUpOf, SECTION_LOOKS, usePhrases } from "./item-row.tsx";

export function ItemDialog({ row, run, onClose }: { row: BoardRow; run: string; onClose(): void }): ReactNode {
  const t = useText();
  const say = usePhrases();
  const format = useFormat();
  const { item, section, usage } = row;
  const whole = [brief(item.title) !== item.title && item.title, item.details].filter(Boolean).join("\n");
  const facts = {
    agent: item.agent,
    attempts: item.attempts > 0 && format.count(item.attempts),
    cost: !!usage?.modelCalls && (usage.costUsd === null ? t.unknown : format.cost(usage.costUsd)),
    branch: item.branch,
    doneWhen: item.doneWhen?.join("\n"),
  };
  return (
    <Dialog title={`#${item.id} ${brief(item.title)}`} subtitle={item.section} onClose={onClose}>
      <div className="flex flex-wrap items-center gap-1.5">
        <Pill look={SECTION_LOOKS[section]}>{say[section]}</Pill>
        {item.review && <Pill look={REVIEW_LOOKS.passed}>{t.reviews.passed}</Pill>}
        <span className="ml-1 text-muted">{holdUpOf(row, say)}</span>
      </div>
      {whole && <p className="whitespace-pre-wrap">{whole}</p>}
      {item.reason && item.error && <Problem error={{ code: item.error, message: item.reason, hint: item.hint }} />}
      {item.reason && !item.error && <Warning>{item.reason}</Warning>}
      <dl className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-6 gap-y-1.5 text-[13px] empty:hidden">
        {(Object.keys(facts) as (keyof typeof facts)[]).map(
          (name) =>
            facts[name] && (
              <div key={name} className="contents">
                <dt className="text-muted">{t.itemFacts[name]}</dt>
                <dd className="whitespace-pre-wrap">{facts[name]}</dd>
              </div>
            ),
        )}
      </dl>
      {item.result && (
        <Section title={t.result}>
          <p className="rounded-lg bg-base-200 p-3 text-[13px] whitespace-pre-wrap">{item.result}</p>
        </Section>
      )}
      {item.run && item.run !== run && (
        <a href={runLink(item.run)} className="justify-self-start text-primary underline underline-offset-2">
          {t.openEarlierRun}
        </a>
      )}
    </Dialog>
  );
}
